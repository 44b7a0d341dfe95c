"""Game AI and the actions of mobs and players: brains, combat, perception and navigation.

    lint, explain                   finding mistakes in a world's brains; reporting why a mob did
                                    what it did
    compiler                        turning the text of brains into tables
    quests                          quests and shops
    data                            collections, containers, records and channels
    scripting, players              calling Python during a think; players' commands, dialogues and
                                    events
    brains                          running rules, state machines, the leash and task lists
    actions                         the actions of the brain language
    squads, minimax, goap, ecology  group AI; game tree search; planning; needs and breeding
    combat, steering                abilities, damage and projectiles; steering forces and local
                                    avoidance
    perception                      aggro, hostility, hearing and scent trails
    expressions                     the expression interpreter and the terms of the brain language
    movement                        path requests, path following and doors
    queries, lod                    line of sight, reach and groups; dormancy and AI level of detail
    core                            the program's tables, scratch space, work budgets and word
                                    declarations
    navigation                      navmeshes, baking and pathfinding

Each line may import only the lines below it, and `world`.

Everything that a mob knows and intends is plain data in the zone's tables, which `world` defines.
This package uses no socket or database, and no clock except in `ai.scripting.watchdog`.
"""
