"""A running zone and its step.

instance              `ZoneInstance`: a zone's state, its inputs and its reports
allocation            the tables that one running zone has to itself
phases                the phases of a step, in order
travel                requests to change zone, and what a character carries for that
real_clock            daily and weekly resets, and cooldowns in real time
world_data            commands that wait for records, queued transactions, and channels
checkpoint_selection  which entities a checkpoint must include
text_gc               garbage collection of the strings that were created during play

The work of each phase is in `ai`, `world` and `lifecycle`, and the writing of saves is in `saves`.
Within `server.sim`, this may import `characters` and the layers below that.
"""
