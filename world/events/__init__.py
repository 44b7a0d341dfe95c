"""Events that rules react to, and events that go out to clients.

event_queue    each mob's queue of events that its rules have not handled yet
event_types    the events that rules can name
outbox         what a step reports to clients
player_events  the queue of events about players, for player rules and triggers

The rules that handle events run in `ai`. This package may import `world.entities` and the layers
below it.
"""
