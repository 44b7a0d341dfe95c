"""Signed tokens, as a studio's own login would issue them."""

import time

import jwt

SECRET = b"the-studios-own-secret-of-good-length"


def signed(key=SECRET, algorithm="HS256", **claims):
    payload = {"sub": "user-1", "exp": time.time() + 600} | claims
    return jwt.encode({k: v for k, v in payload.items() if v is not None}, key, algorithm)
