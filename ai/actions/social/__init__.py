"""Actions for communication and for groups.

    interaction   `interact`, `talk` and `end_talk`
    party         `invite`, `accept` and `leave`
    speech        speech, signals, cues, noises, messages and refusals
    squad_member  `obey`
    squad_orders  a squad's orders, and `tell`

Dialogues run in `ai.players`, and formations are in `ai.squads`. This package may import any other
actions except those in `decisions`, the packages below `ai.actions`, and `world`.
"""
