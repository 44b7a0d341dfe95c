"""The linter: mistakes that show only in a compiled brain or a whole zone.

- linter: compiles a world and runs all the checks
- unreachable_states: states that nothing leads to
- shadowed_rules: rules that can never fire
- implication: whether one condition follows from another
- capabilities: actions and events that a kind cannot use
- exchanges: exchanges that are probably not what was meant
- walkability: bodies that do not fit a map, and patrols that cannot be walked
- points: points that are off the map or in a wall
- names: names that rules cannot use, that clash, or that nothing matches
- renames: the former names of facts and timers
- missing_stats: reads of a stat or variable that a kind does not have
- signal_storms: signals that multiply without end
- quests: quests that nobody can finish, and shops that give money away
- evolution: a brain's `evolve`, and population caps
- scenarios: the expectations and commands of scenarios
- zone_contents: which kinds a zone can contain, for `points` and `signal_storms`

A check reports an error only when the mistake is certain, and a warning when it is likely. Checks
that need no compiled brain are in `world.content.checks`. This package may import `world` and the
rest of `ai`, except `ai.explain`.
"""
