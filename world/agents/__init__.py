"""The state that each entity's brain works with.

facts       the facts that an entity has asserted
task_queue  the tasks that it is doing and will do next
timers      its named timers and rule cooldowns
variables   its declared variables

This package only stores and updates that state; `ai` makes the decisions and runs the tasks. It may
import `world.movement` and the layers below it.
"""
