"""The records that a zone's tables hold. `world.state.zone` declares the tables.

brains        brain state, timers, facts and tasks
clock         the zone's clock, allocators and metric counters
combat        casts, active effects, threat and projectiles
entities      each entity's core state, and its relations to others
events        queued events
goap          plans, and the searches that find them
instances     players' entrances to instances, and their lockouts
items         item stacks, item instances, ledgers and trades
learning      what mobs have learned about their choices
minimax       game tree searches and their results
movement      positions, facing, steering, routes and patrols
outbox        what a step reports to clients
perception    hearing, target motion, dormancy and scent trails
social        party invitations and conversations
spatial_grid  the grid for neighbour queries
spawning      spawn slots, pending deaths and ages
squads        squads, their members and their orders
think_budget  the queues for each tick's budget of AI work

Times are in ticks. Step T takes the zone from time T - 1 to time T, so a fractional time is a
moment within a step. A name or a text is stored as its string id; see `world.core.values`. Many of
the tables have slots only if the zone's content needs them. In those, all zeros means that nothing
has happened yet.

Records hold no logic. This package may import `world.state.fields` and the layers below
`world.state`.
"""
