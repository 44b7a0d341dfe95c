"""Sessions: logging players in, keeping track of them, and taking their commands.

- `gateway`: reads each client's hello and commands
- `login`: turns a hello into a session
- `authentication`: finds or creates the account for a hello's credentials
- `name_reservations`: keeps a new name free while it is being taken
- `session`: one character in play, with or without a connection
- `registry`: looks sessions up
- `manager`: opens, resumes and closes sessions
- `command_rate_limits`: each player's command rates
- `account_commands`: a player's commands about their own account
- `character_commands`: listing, creating and deleting an account's characters
- `chat`: whispers, party commands and `who`, across zones
- `spam_filter`: limits on what one player can be sent

Nothing here writes to a zone's tables: changes go in as inputs to its step. Credentials and bans
are in `server.auth`. This package may import `auth`, `loop` and the layers below them.
"""
