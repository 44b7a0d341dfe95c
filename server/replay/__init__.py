"""Records a realm's inputs as it runs, and replays them deterministically.

file_format  the recording file and its records; it loads none of the engine
input_codec  a step's inputs as plain data
recorder     writes a recording from a background thread
playback     steps through a recording and checks its state hashes
comparison   finds the first decision that an edit to the world changes

The replay viewer is in `server.inspector`. Within `server`, this may import `zones` and the layers
below that, but not `persistence`.
"""
