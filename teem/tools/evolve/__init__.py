"""`teem evolve`: a genetic algorithm over one brain.

genomes   what changes, and how its numbers are crossed and mutated
rewiring  likewise its rules and states
judging   checking a candidate, and playing it
breeding  the generations, and the file from which they resume
writing   the winner, as a brain
"""
