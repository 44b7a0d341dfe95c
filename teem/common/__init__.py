"""Helpers shared by the command line, the tools, the load test and `Simulation`.

atomic_write      writes an output file without ever leaving it half written
bake_progress     a progress bar for baking navigation data
compile_progress  a progress bar for compiling the kernels
engine            finds a world's folder and loads the compiled kernels
plots             line plots as PNG files
progress_bar      the bar that baking and compiling draw

Helpers that only the command line needs are in `teem.cli.support`. Within `teem`, this package may
import only `teem.shadowing`. It may import the engine.
"""
