"""The compiled code that runs brains, after `ai.compiler` has turned their text into tables.

    think_loop         when mobs think, and the stages of one think
    upkeep             health thresholds, `while` conditions and plan checks, before the rules
    fuzzy_logic        moods, from fuzzy rules
    inference          forward chaining over facts
    rules              one pass over a state's rules
    rule_checks        whether one rule may fire
    event_queue        a mob's queued events during that pass
    learning           weighted choices that learn
    state_machine      selecting, entering and leaving states
    leash              sending a mob home when its leash or patience runs out
    sequences          turning a rule's actions into tasks
    task_runner        running task lists
    postponed_actions  actions that wait for a cooldown or a cost
    squad_update       the periodic update of each squad

Actions are in `ai.actions`, terms in `ai.expressions.terms`, and events in
`world.events.event_types`. This package may import `ai.actions`, the packages below that, and
`world`.
"""
