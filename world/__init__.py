"""A game world's content, its state, and the rules that change that state.

Each subpackage may import only those listed after it:

gameplay/  combat, threat, stats, items, loot, parties, trades, and entity lifecycles
agents/    each entity's task queue, timers, facts and variables
movement/  straight-line movement, facing, regions, and the spatial grid
events/    event types, event queues, and the outbox for clients
entities/  handles, dirty flags, random rolls and other per-entity lookups
state/     the tables and records that hold a zone's state
catalog/   a world's content as read-only tables for compiled code
content/   the models of a world's YAML files, with their loader and checks
maps/      map formats and geometry
looks/     how the web client draws things
parsing/   reading YAML and reporting errors in it
core/      vectors, constants, value types and other basics
jit/       tables, kernels, their compiler and their cache

Two modules stand below them all. `cache_dir` says where the cache is, which `teem replay` needs
before it chooses whether `jit` checks bounds. `source_digest` hashes a module's sources.

Decisions and pathfinding are in `ai`. This package imports no other Teem package, uses no socket,
wall clock or database, and reads files only while a world loads.
"""
