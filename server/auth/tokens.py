"""The secrets that a client is given to come back with.

An account has a *security stamp*, which changes with its password. Each resume token and ticket
begins with the stamp that it was issued under, so one change ends them all, wherever they are kept.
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
    """It can be believed once the secret is known to fit a digest."""
    return (secret or "").rpartition(".")[0]


def token_digest(secret: str | None) -> bytes:
    """Only this is stored, so that a copy of the database resumes nobody."""
    return hashlib.sha256(secret.encode()).digest() if secret else b""


def matches_digest(secret: str | None, digest: bytes) -> bool:
    return bool(secret) and hmac.compare_digest(token_digest(secret), digest)


def new_recovery_code() -> str:
    return "-".join(
        "".join(secrets.choice(CODE_LETTERS) for _ in range(GROUP_LETTERS))
        for _ in range(CODE_GROUPS)
    )


def normalise_code(typed: str) -> str:
    """Whatever its case, spaces and dashes, and with an O for a 0 or an I or L for a 1."""
    return "".join(filter(str.isalnum, typed)).upper().translate(_LOOKALIKES)


def device_token(password_hash: str) -> str:
    """It shows that its bearer once knew the password, and opens nothing."""
    return hmac.new(password_hash.encode(), b"device", "sha256").hexdigest()[:32]
