"""Accounts, credentials and bans.

- `accounts`: creating accounts, and verifying and changing their credentials
- `passwords`: password hashing, off the event loop
- `jwts`: logins through a studio's own JSON Web Tokens
- `tokens`: resume tokens, recovery codes and device tokens
- `login_rate_limits`: limits on wrong passwords
- `bans`: the bans and mutes in force

Nothing here knows who is playing; that is in `server.sessions`. This package may import
`persistence`, `replay` and the layers below them.
"""
