"""Small parts that any layer of the server may use. They import nothing else of the server."""
