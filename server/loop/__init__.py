"""The tick loop: running a realm's ticks, timing them, and coping with overload.

- `tick_loop`: one tick of every zone, and the work between ticks, including hot reload
- `transactions`: fetching what the steps' transactions wait for
- `channels`: passing what one zone publishes to the others
- `running_zones`: adding and removing zones and their copies
- `pacing`: when each tick is due
- `load_shedding`: lowering the AI level of detail under overload

The task that sleeps between ticks is in `server.app.game_server`, and the step itself in
`server.sim`. This package may import `persistence`, `replay` and the layers below them.
"""
