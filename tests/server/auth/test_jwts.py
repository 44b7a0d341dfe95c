"""Logging in with a JWT from a studio's own login service."""

import base64
import hmac
import json
from datetime import UTC, datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from harness.processes import teem
from protocol.wire import ProtocolError
from server.auth.jwts import JwtVerifier
from teem import Bot, Refused
from tests.support.net.clients import PASSWORD, TOKEN, admin, outcome, refusal, serving
from tests.support.net.jwts import SECRET, signed

CURVE = ec.generate_private_key(ec.SECP256R1())


def public(key, encoding=Encoding.PEM):
    return key.public_key().public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo)


@pytest.mark.parametrize("algorithm", ["RS256", "ES256", "EdDSA"])
def test_a_public_key_is_read_as_any_editor_saves_it(algorithm):
    makers = {"RS256": lambda: rsa.generate_private_key(65537, 2048), "ES256": lambda: CURVE}
    key = makers.get(algorithm, ed25519.Ed25519PrivateKey.generate)()
    saved = b"\xef\xbb\xbf" + public(key).replace(b"\n", b"\r\n")
    assert JwtVerifier(saved, None, None).read(signed(key, algorithm)).subject == "user-1"


@pytest.mark.parametrize(
    "claims",
    [
        *({name: None} for name in ("exp", "sub", "aud", "iss")),
        *({"sub": each} for each in ("", 7, "a\0", "x" * 256)),
        {"exp": 1},
        {"nbf": 2**40},
        {"aud": "another game"},
        {"iss": "another studio"},
        {"key": b"another-secret-that-is-as-long-as-that"},
        {"key": None, "algorithm": "none"},
    ],
)
def test_a_token_that_is_not_the_studios_for_this_game_and_now_is_refused(claims):
    checker, good = JwtVerifier(SECRET, "game", "studio"), {"aud": "game", "iss": "studio"}
    assert checker.read(signed(**good))
    with pytest.raises(ProtocolError):
        checker.read(signed(**good | claims))


def test_a_public_key_cannot_be_used_as_a_secret():
    def part(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    body = b".".join(
        part(json.dumps(each).encode()) for each in ({"alg": "HS256"}, {"sub": "1", "exp": 2**40})
    )
    forged = body + b"." + part(hmac.digest(public(CURVE).strip(), body, "sha256"))
    with pytest.raises(ProtocolError):
        JwtVerifier(public(CURVE), None, None).read(forged.decode())
    der = public(CURVE, Encoding.DER)
    for key in (der, base64.b64encode(der), b'{"keys":[]}' * 4, b"ssh-rsa " + b"A" * 40, b"short"):
        with pytest.raises(ValueError):
            JwtVerifier(key, None, None)


def test_a_key_that_cannot_be_used_stops_the_server_at_once(tmp_path):
    (tmp_path / "key").write_text("secret\n")
    done = teem("serve", "--jwt-key", tmp_path / "key")
    assert done.returncode == 2 and "32 characters" in done.stderr


async def test_a_subject_has_one_account_whatever_name_it_comes_with():
    async with serving(jwt_key=SECRET, guests=False, registration=False) as server:
        assert await outcome(server, "ada", jwt=signed(), mode="log_in") == "no_account"
        async with Bot.connect(server.url, "x", jwt=signed(preferred_username="Ada")) as ada:
            await ada.drop("melon")
        async with Bot.connect(server.url, "other", jwt=signed()) as again:
            assert (again.id, again.me.name, again.inventory) == (ada.id, "Ada", {"melon": 8})
        assert await refusal(server, "Ada", PASSWORD) == "wrong_password"
        assert await outcome(server, "Ada", jwt=signed(sub="user-2")) == "name_taken"
        assert await outcome(server, "admin", jwt=signed(sub="user-2")) == "bad_name"
        async with Bot.connect(
            server.url, "Bo", jwt=signed(sub="3", preferred_username="Ada")
        ) as bo:
            assert bo.me.name == "Bo"
        assert await outcome(server, "Ada", jwt="nonsense") == "bad_jwt"


async def test_a_guest_signs_up_and_an_account_is_deleted_by_a_token():
    async with serving(jwt_key=SECRET) as server, Bot.connect(server.url, "ada") as ada:
        await ada.drop("melon")
        await ada.sign_up(jwt=signed())
        assert ada.inventory == {"melon": 8} and ada.recovery_code is None
        with pytest.raises(Refused, match="bad_jwt"):
            await ada.delete_account(jwt=signed(sub="user-2"))
        await ada.delete_account(jwt=signed())
        assert await server.logins.accounts.find_by_name("ada") is None


async def test_a_server_with_no_key_takes_no_token():
    async with serving() as server:
        assert await outcome(server, "ada", jwt=signed()) == "bad_jwt"


async def test_no_reset_gives_a_studios_account_a_password():
    async with serving(jwt_key=SECRET, admin_token=TOKEN) as server:
        await outcome(server, "ada", jwt=signed())
        assert (await admin(server, "reset_password", {"name": "ada"}))[0] == "failed"


def test_a_certificate_serves_as_its_key():
    name, now = x509.Name.from_rfc4514_string("CN=studio"), datetime.now(UTC)
    draft = x509.CertificateBuilder(name, name, CURVE.public_key(), 1, now, now)
    certificate = draft.sign(CURVE, SHA256()).public_bytes(Encoding.PEM)
    assert JwtVerifier(certificate, None, None).read(signed(CURVE, "ES256")).subject == "user-1"


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        (b'{"keys": []}', "JWKS"),
        (b'"' + SECRET + b'"', "quotes"),
        (SECRET + b"\n" + SECRET, "one line"),
        (public(CURVE) * 2, "several"),
    ],
    ids=["jwks", "quoted", "wrapped", "two"],
)
def test_the_error_for_a_refused_key_gives_the_cause(key, cause):
    with pytest.raises(ValueError, match=cause):
        JwtVerifier(key, None, None)
