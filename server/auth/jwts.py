"""Logins through a studio's own service: JSON Web Tokens, verified with the studio's key."""

from typing import Any, NamedTuple

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from cryptography.x509 import load_pem_x509_certificate

from protocol.wire import ProtocolError

MIN_SECRET_BYTES = 32
MAX_KEY_BYTES = 16_384
MAX_SUBJECT_CHARS = 255
LEEWAY_SECONDS = 60  # by which the two machines' clocks may differ

# The key's type decides the algorithms. If the token did, it could name a weaker one.
_ALGORITHMS: dict[type, list[str]] = {
    rsa.RSAPublicKey: ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512"],
    ec.EllipticCurvePublicKey: ["ES256", "ES384", "ES512"],
    ed25519.Ed25519PublicKey: ["EdDSA"],
    bytes: ["HS256", "HS384", "HS512"],
}


class JwtClaims(NamedTuple):
    subject: str
    name: str | None


class JwtVerifier:
    def __init__(self, key: bytes, audience: str | None, issuer: str | None) -> None:
        """`key` is a PEM public key or a shared secret. Raise `ValueError` if it is unusable."""
        self._key, self._audience, self._issuer = _read_key(key), audience, issuer
        found = [names for kind, names in _ALGORITHMS.items() if isinstance(self._key, kind)]
        if not found:
            raise ValueError("the key should be RSA, elliptic-curve or Ed25519")
        self._algorithms = found[0]

    def read(self, token: str) -> JwtClaims:
        """Verify a token and return its claims, or raise `ProtocolError`."""
        try:
            claims = jwt.decode(
                token,
                self._key,
                self._algorithms,
                {"require": ["exp", "sub"]},
                audience=self._audience,
                issuer=self._issuer,
                leeway=LEEWAY_SECONDS,
            )
        except (jwt.PyJWTError, ValueError) as error:
            raise ProtocolError("bad_jwt", f"the login token is refused: {error!s:.200}") from None
        subject, name = claims["sub"], claims.get("preferred_username")
        if not (0 < len(subject) <= MAX_SUBJECT_CHARS and subject.isprintable()):
            rule = f"1 to {MAX_SUBJECT_CHARS} printable characters"
            raise ProtocolError("bad_jwt", f"the login token's `sub` should be {rule}")
        return JwtClaims(subject, name if isinstance(name, str) else None)


def _read_key(key: bytes) -> Any:
    if len(key) > MAX_KEY_BYTES:
        raise ValueError(f"a key has at most {MAX_KEY_BYTES} bytes")
    key = key.removeprefix(b"\xef\xbb\xbf").strip()
    if b"-----BEGIN" in key:
        return _read_pem(key)
    # A public key in any other form must not be used as a secret, since everyone knows it.
    if key.startswith(b"{"):
        raise ValueError("JWK and JWKS are not read; give the public key or its certificate as PEM")
    if not key.isascii() or not key.decode().isprintable() or b" " in key:
        raise ValueError(
            "it should hold a public key as PEM, or a secret as one word of ASCII on one line, "
            "such as `openssl rand -hex 32` prints"
        )
    if key[:1] in (b'"', b"'") and key.endswith(key[:1]):
        raise ValueError("the secret should have no quotes round it")
    if key.startswith((b"MII", b"MFkw", b"MHYw", b"MCow")):
        raise ValueError("that is a key without its lines -----BEGIN PUBLIC KEY----- and END")
    if len(key) < MIN_SECRET_BYTES:
        raise ValueError(f"a shared secret should have {MIN_SECRET_BYTES} characters or more")
    return key


def _read_pem(text: bytes) -> Any:
    if text.count(b"-----BEGIN") > 1:
        raise ValueError("it has several keys or certificates, and should have one")
    try:
        if b"-----BEGIN CERTIFICATE" in text:
            return load_pem_x509_certificate(text).public_key()
        return load_pem_public_key(text)
    except (ValueError, UnsupportedAlgorithm):
        raise ValueError(
            "a PEM file should have a public key or a certificate; "
            "`openssl pkey -in FILE -pubout` gives the public half of a private key"
        ) from None
