"""A world folder, read into checked models. Every fault names its file and line.

    models       the format, with behaviour, commands, creatures, dialogues, powers, scenarios,
                 variables and zones
    sources      the files, merged
    findings     the faults found so far
    references   checks of names and places
    declarations checks of variables, stats, equipment, commands and dialogues
    arguments    whether a value fits a command's argument
    inheritance  `extends`
    roster       every kind of entity
    drawn        what is drawn on a zone's map
    stages       what one zone is run from
    loading      all of that in turn

Brains stay text here: `ai.compiler` compiles them, and reports to the same `Findings`.
"""
