"""The secrets that a client is given to come back with: tokens and tickets."""

import hashlib
import hmac
import secrets


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def digest_of(secret: str | None) -> bytes:
    """Only this is stored, so that a copy of the database resumes nobody."""
    return hashlib.sha256(secret.encode()).digest() if secret else b""


def fits(secret: str | None, digest: bytes) -> bool:
    return bool(secret) and hmac.compare_digest(digest_of(secret), digest)
