"""Commands for machine learning. Each module declares the `teem` command of the same name.

collect  gathers training examples
train    trains a neural network
fit      fits a threshold
evolve   evolves a brain
census   reports populations and their traits

See `teem.cli.commands` for what these modules may import.
"""
