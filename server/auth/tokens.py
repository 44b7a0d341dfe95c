"""Resume tokens, recovery codes and device tokens: the secrets that let a client return.

An account has a *security stamp*, which changes with its password. Each resume token and transfer
ticket begins with the stamp that it was issued under, so a password change revokes them all,
wherever they are stored.
"""

import hashlib
import hmac
import secrets

CODE_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32
CODE_GROUPS, GROUP_LETTERS = 4, 5  # 100 bits

_LOOKALIKES = str.maketrans("OIL", "011")


def new_stamp() -> str:
    return secrets.token_urlsafe(9)


def new_secret(stamp: str | None = None) -> str:
    return (f"{stamp}." if stamp else "") + secrets.token_urlsafe(24)


def token_stamp(secret: str | None) -> str:
    """Return a secret's security stamp. Trust it only after `matches_digest` has passed."""
    return (secret or "").rpartition(".")[0]


def token_digest(secret: str | None) -> bytes:
    """Hash a secret for storage, so that a copy of the database cannot resume any session."""
    return hashlib.sha256(secret.encode()).digest() if secret else b""


def matches_digest(secret: str | None, digest: bytes) -> bool:
    return bool(secret) and hmac.compare_digest(token_digest(secret), digest)


def new_recovery_code() -> str:
    return "-".join(
        "".join(secrets.choice(CODE_LETTERS) for _ in range(GROUP_LETTERS))
        for _ in range(CODE_GROUPS)
    )


def normalise_code(typed: str) -> str:
    """Normalise a typed recovery code: ignore case, spaces and dashes; read O as 0, I or L as 1."""
    return "".join(filter(str.isalnum, typed)).upper().translate(_LOOKALIKES)


def device_token(password_hash: str) -> str:
    """Return a token that proves that a device once knew the password. It grants no access."""
    return hmac.new(password_hash.encode(), b"device", "sha256").hexdigest()[:32]
