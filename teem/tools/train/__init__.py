"""Offline learning from recorded examples.

examples    reads and writes the CSV file of examples
collector   collects examples from scenarios and recordings
networks    trains a neural network on examples
thresholds  fits one threshold to examples

Running a trained network is the engine's job. This package may import the engine and
`teem.simulation`, but no other tool.
"""
