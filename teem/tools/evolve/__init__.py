"""The genetic algorithm behind `teem evolve`, which improves one brain.

genomes        the genome, and crossover and mutation of parameters and network weights
rule_mutation  crossover and mutation of rules and states
fitness        checks a candidate, and scores it in a scenario
generations    selection, and the file from which a run resumes
export         writes the winner as a brain file

Evolution inside a running game (`traits`) is the engine's job. This package may import the engine,
`teem.simulation` and `teem.common`, but no other tool.
"""
