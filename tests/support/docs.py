"""Reading the manual's pages and their code blocks."""
