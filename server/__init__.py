"""The game server: the simulation, and the time and I/O around it.

Each line below may import only the lines after it. All may import `ai`, `world` and `protocol`. The
command line and the client are in `teem`.
- `cluster`: one world run by several processes
- `app`: the server process and its admin commands
- `inspector`: the back end of the AI debugger
- `web`: HTTP routes and the browser client's files
- `sessions`: logins, sessions, incoming commands and chat
- `auth`, `loop`: accounts and bans; the tick loop and load shedding
- `persistence`, `replay`: the database and autosave; recording and replaying
- `zones`: zone hosts, zone transfers and parties
- `replication`: interest management and each client's frames
- `net`, `monitoring`: connections and rate limits; metrics and logs
- `common`, `sim`: small shared parts; the pure simulation step, the same offline as online
"""
