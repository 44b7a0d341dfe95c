"""A world folder, read into checked models. Every fault names its file and line.

Brains stay text here: `ai.brains` compiles them, and reports its faults through the same `Sources`.
"""
