"""A world folder, read into checked models. Every fault names its file and line.

    models, and behaviour, creatures, powers, scenarios, zones    the format
    sources      the files, merged
    findings     the faults found so far
    references   checks of names and places
    inheritance  `extends`
    roster       every kind of entity
    stages       what one zone is run from
    loading      all of that in turn

Brains stay text here: `ai.language` compiles them, and reports to the same `Findings`.
"""
