"""Recording a realm as it runs, and playing that again.

records    the file: its frames and what each holds. It loads none of the engine.
inputs     a step's inputs as plain data
recorder   writing, beside the ticks
playback   stepping through a recording, and checking its hashes
comparing  the first decision that an edit changes
"""
