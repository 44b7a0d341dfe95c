"""Metrics, profiling and rate-limited logs.

- `metrics`: the Prometheus metrics
- `tick_profiler`: wall time by tick phase, and work by brain
- `gc_pauses`: timing garbage collections
- `bake_log`: the progress of a navigation bake
- `script_error_log`: errors in scripts and rules
- `lost_item_log`: items that a zone had no room to create

`/metrics` is served by `server.web`. Of the server, this package may import only `common` and
`sim`.
"""
