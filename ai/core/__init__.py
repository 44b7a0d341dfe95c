"""The tables and declarations that the rest of the AI is built on.

    zone             `AiZone`: a zone with its brain program, scratch and navigation data
    program          the tables that brains are compiled to, and the instruction set
    vocabulary       `@action` and `@term`, which declare the words of the brain language
    subjects         an entity or a place, encoded as one integer
    scratch          working memory for the current think, and the debug trace
    minimax_scratch  working memory for a minimax search of a fight
    work_budget      the work that searches, plans and networks share in each tick
    event_delivery   sending an event to the entities that listen for it
    event_limits     the budgets that stop event storms between mobs
    problems         run-time errors in a world's rules

The interpreter is in `ai.expressions`, and the words themselves are there and in `ai.actions`. This
package may import `ai.navigation` and `world`.
"""
