"""`teem serve`."""

import math
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

import typer

from server.common.settings import LOOPBACK, Network, ServerSettings
from teem.cli.support.imports import lasting_imports
from teem.cli.support.options import WorldArgument, env_option


def serve(
    world: WorldArgument = "meadow",
    host: Annotated[str, env_option("host", "The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, env_option("port", "0 takes any free port.", min=0, max=65535)] = 8765,
    seed: Annotated[
        int | None, env_option("seed", "The seed for zones that start fresh. By default, random.")
    ] = None,
    watch: Annotated[
        bool, env_option("watch", "Reload the world when it is edited.", "--watch")
    ] = False,
    dev: Annotated[
        bool, env_option("dev", "Let the inspector pause it, and spawn and move things.", "--dev")
    ] = False,
    db: Annotated[
        str | None,
        env_option("db", "A file, a PostgreSQL URL, or :memory:. By default, teem-data/WORLD.db."),
    ] = None,
    fresh: Annotated[
        bool, env_option("fresh", "Start the zones afresh. Characters are kept.", "--fresh")
    ] = False,
    zone: Annotated[
        list[str] | None,
        env_option("zone", "Run only this zone of a shared world, or stand by for it. Repeatable."),
    ] = None,
    bus: Annotated[
        str, env_option("bus", "NATS, as nats://host:4222. It makes the world a shared one.")
    ] = "",
    public_url: Annotated[
        str, env_option("public_url", "Where clients reach this process of a shared world.")
    ] = "",
    record: Annotated[
        Path | None, env_option("record", "Write a recording for `teem replay`.")
    ] = None,
    record_mb: Annotated[
        float, env_option("record_mb", "The disk limit for recordings, in MB.", min=0.01, max=1e6)
    ] = 512,
    ease: Annotated[
        bool, env_option("ease", "Shed load by updating distant AI less often.")
    ] = True,
    guests: Annotated[bool, env_option("guests", "Let players in with no password.")] = True,
    registration: Annotated[bool, env_option("registration", "Let players make accounts.")] = True,
    reserved_names: Annotated[
        str, env_option("reserved_names", "More names that no player may take, comma-separated.")
    ] = "",
    jwt_key: Annotated[
        Path | None,
        env_option(
            "jwt_key",
            "A file with the public key or the secret of your own login's tokens.",
            exists=True,
            dir_okay=False,
        ),
    ] = None,
    jwt_audience: Annotated[str, env_option("jwt_audience", "The `aud` of those tokens.")] = "",
    jwt_issuer: Annotated[str, env_option("jwt_issuer", "The `iss` of those tokens.")] = "",
    max_connections: Annotated[
        int, env_option("max_connections", "Connections in total.", min=1, max=100_000)
    ] = ServerSettings.max_connections,
    max_per_address: Annotated[
        int, env_option("max_per_address", "Connections from one address.", min=1, max=100_000)
    ] = ServerSettings.max_per_address,
    exempt: Annotated[
        str | None,
        env_option("exempt", "Networks with no limits by address. With --dev, loopback."),
    ] = None,
    trusted_proxies: Annotated[
        str, env_option("trusted_proxies", "Networks whose X-Forwarded-For is believed.")
    ] = "",
    origins: Annotated[
        str, env_option("origins", "The only pages that may connect, as https://example.com.")
    ] = "",
    admin_token: Annotated[
        str, env_option("admin_token", "The operator's token. Best set in the environment.")
    ] = "",
    log_format: Annotated[
        Literal["text", "json"], env_option("log_format", "The format of the log.")
    ] = "text",
) -> None:
    """Run a world, and let players and bots join."""
    if not (admin_token.isascii() and admin_token.strip().isprintable()):
        raise typer.BadParameter("should be printable ASCII", param_hint="--admin-token")
    if math.isnan(record_mb):
        raise typer.BadParameter("should be a number", param_hint="--record-mb")
    settings = ServerSettings(
        guests=guests,
        registration=registration,
        reserved_names=tuple(filter(None, map(str.strip, reserved_names.split(",")))),
        jwt_key=_jwt_key(jwt_key) if jwt_key else None,
        jwt_audience=jwt_audience or None,
        jwt_issuer=jwt_issuer or None,
        max_connections=max_connections,
        max_per_address=max_per_address,
        exempt=LOOPBACK if dev and exempt is None else _networks(exempt or "", "--exempt"),
        trusted_proxies=_networks(trusted_proxies, "--trusted-proxies"),
        origins=_origins(origins),
        is_dev_mode=dev,
        admin_token=admin_token.strip() or None,
        sheds_load=ease,
    )
    zones, buses = [name for each in zone or () for name in _listed(each)], _listed(bus)
    if zones or buses or public_url:
        _check_sharing(db, buses, public_url, host)
    with lasting_imports():
        from teem.cli.runners.serve import ServeOptions, serve_world
    from teem.cli.support.logs import start_logging

    is_json = log_format == "json"
    run = ServeOptions(
        world,
        host,
        port,
        seed,
        watch,
        db,
        fresh,
        record,
        record_mb,
        is_json,
        zones,
        buses,
        public_url,
    )
    start_logging(run.logs_json)
    serve_world(run, settings)


def _listed(text: str) -> list[str]:
    return [each for each in text.replace(",", " ").split() if each != "none"]


def _check_sharing(db: str | None, buses: list[str], public_url: str, host: str) -> None:
    if not (db or "").startswith(("postgresql", "postgres")) or "://" not in str(db):
        raise typer.BadParameter(
            "a world that processes share needs postgresql://user:password@host/name",
            param_hint="--db",
        )
    if not buses:
        raise typer.BadParameter("--zone and --public-url need --bus nats://host:4222")
    if not all(_is_url(each, "nats", "tls") for each in buses):
        raise typer.BadParameter(
            "a world that processes share needs nats://host:4222", param_hint="--bus"
        )
    is_path = public_url.startswith("/") and not public_url.startswith("//")
    if public_url and not (is_path or _is_url(public_url, "ws", "wss")):
        raise typer.BadParameter(
            "should be like ws://example.com:8765/ws, or a path on the proxy such as /cave/ws",
            param_hint="--public-url",
        )
    if not public_url and host in ("", "0.0.0.0", "::"):
        raise typer.BadParameter(
            f"is needed, since no client can be sent on to {host!r}", param_hint="--public-url"
        )


def _is_url(text: str, *schemes: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _networks(text: str, option: str) -> tuple[Network, ...]:
    try:
        return tuple(ip_network(each, strict=False) for each in _listed(text))
    except ValueError as error:
        raise typer.BadParameter(
            f"{error}; write them as 10.0.0.0/8,::1", param_hint=option
        ) from None


def _jwt_key(file: Path) -> bytes:
    from server.auth.jwts import MAX_KEY_BYTES, JwtVerifier

    try:
        with file.open("rb") as opened:
            JwtVerifier(key := opened.read(MAX_KEY_BYTES + 1), None, None)
    except (OSError, ValueError) as error:
        raise typer.BadParameter(str(error), param_hint="--jwt-key") from None
    return key


def _origins(text: str) -> tuple[str, ...]:
    origins = tuple(each.rstrip("/").casefold() for each in _listed(text))
    if any(each.count("/") != 2 or "://" not in each for each in origins):
        raise typer.BadParameter(
            "each is like https://example.com, with no path", param_hint="--origins"
        )
    return origins
