"""The simulation: a zone's step takes inputs and returns a report of what happened.

Start reading at `ZoneInstance.finish_step`, in `zone/instance.py`. Each line below may import only
the lines under it, and `ai`, `world` and `protocol`.

realm           all the zones that one process runs, and character ids
saves/          snapshots, checkpoints and crash recovery
hot_reload/     migrating a running zone to edited content
queries/        finding an entity, and reading a player's private state
zone/           a running zone and its step
characters/     saving and restoring what a player takes from zone to zone
template/       a zone's compiled and baked content
commands/       turning players' commands into actions, and GM commands
lifecycle/      spawning, joining, leaving, timers and death
serialization/  how tables are written and read
data/           the step's inputs and its report, and `Character`

The step is deterministic, so nothing here may use a socket, a clock, a database or a shared random
stream. Game rules are in `world.gameplay` and AI is in `ai`. Clients are in `server.zones`.
"""
