"""`teem admin`: an operator's commands to a running server."""

import json
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgpack
import typer

from protocol.wire import MAX_MESSAGE_BYTES, encode
from teem.cli.support.admin_token import AdminToken, find_admin_token
from teem.cli.support.options import AsJson
from teem.client.local_token import admin_connect_options, find_local_server

ANSWER_SECONDS = 600  # a reload may have a map to bake

Result = dict[str, Any]
Player = Annotated[str, typer.Argument(help="A player's name.")]
Reason = Annotated[str | None, typer.Option(help="What the player is told.")]
Minutes = Annotated[
    float | None, typer.Option(help="For how long. By default, until it is lifted.")
]
ByAddress = Annotated[
    bool, typer.Option("--address", help="NAME is an address, a network, or a player at one.")
]

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@app.callback()
def _options(
    context: typer.Context,
    url: Annotated[
        str, typer.Option(envvar="TEEM_URL", help="The server's URL.")
    ] = "ws://127.0.0.1:8765/ws",
    token: AdminToken = "",
    as_json: AsJson = False,
) -> None:
    """Give a running server an operator's command."""
    context.obj = url, token, as_json


@app.command()
def who(context: typer.Context, as_json: AsJson = False) -> None:
    """List the players."""
    _run(context, lambda result: _table(result["players"]) or "nobody is playing")


@app.command()
def kick(
    context: typer.Context, name: Player, reason: Reason = None, as_json: AsJson = False
) -> None:
    """Disconnect a player, who may then log in again."""
    _run(context, lambda _: f"kicked {name}")


@app.command()
def ban(
    context: typer.Context,
    name: Player,
    minutes: Minutes = None,
    reason: Reason = None,
    address: ByAddress = False,
    as_json: AsJson = False,
) -> None:
    """Kick a name or an address, and keep it out."""
    _run(context, lambda result: f"banned {result['target']} {_until(result['until'])}")


@app.command()
def unban(
    context: typer.Context, name: Player, address: ByAddress = False, as_json: AsJson = False
) -> None:
    """Lift a ban."""
    _run(context, lambda result: f"{result['lifted']} is no longer banned")


@app.command()
def mute(
    context: typer.Context,
    name: Player,
    minutes: Minutes = None,
    reason: Reason = None,
    address: ByAddress = False,
    as_json: AsJson = False,
) -> None:
    """Block chat from a name or an address."""
    _run(context, lambda result: f"muted {result['target']} {_until(result['until'])}")


@app.command()
def unmute(
    context: typer.Context, name: Player, address: ByAddress = False, as_json: AsJson = False
) -> None:
    """Lift a mute."""
    _run(context, lambda result: f"{result['lifted']} is no longer muted")


@app.command()
def sanctions(context: typer.Context, as_json: AsJson = False) -> None:
    """List the bans and mutes in force."""
    _run(
        context,
        lambda result: (
            _table([s | {"until": _until(s["until"])} for s in result["sanctions"]]) or "none"
        ),
    )


@app.command()
def add_account(context: typer.Context, name: Player, as_json: AsJson = False) -> None:
    """Create an account, even with a reserved name, and print its recovery code."""
    _run(context, _format_recovery_code)


@app.command()
def reset_password(context: typer.Context, name: Player, as_json: AsJson = False) -> None:
    """Revoke an account's password and its sessions, and print a new recovery code."""
    _run(context, _format_recovery_code)


@app.command()
def delete_account(context: typer.Context, name: Player, as_json: AsJson = False) -> None:
    """Permanently delete an account and its character."""
    _run(context, lambda result: f"deleted {result['deleted']}")


@app.command()
def announce(context: typer.Context, text: str, as_json: AsJson = False) -> None:
    """Say something to every player."""
    _run(context, lambda result: f"told {result['told']} players")


@app.command(context_settings={"ignore_unknown_options": True})  # for a negative coordinate
def spawn(
    context: typer.Context,
    mob: str,
    x: float,
    y: float,
    count: int = 1,
    zone: Annotated[str | None, typer.Option(help="The zone. By default, the first.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make mobs appear near a point. They do not respawn."""
    _run(context, lambda result: f"spawned {count} of {mob} in {result['zone']}")


@app.command()
def reload(context: typer.Context, as_json: AsJson = False) -> None:
    """Read the world's files again, and keep the players."""
    _run(
        context,
        lambda result: "\n".join([*result["warnings"], f"reloaded at tick {result['tick']}"]),
    )


@app.command()
def explain(
    context: typer.Context,
    mob: Annotated[str, typer.Argument(help="An id, a kind of mob, or a player's name.")],
    seconds: Annotated[
        float, typer.Option(help="Trace the mob's decisions for this long first.")
    ] = 0,
    zone: Annotated[
        str | None, typer.Option(help="By default, the first zone that has the mob.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say why a mob does what it does."""
    _run(context, lambda result: result["text"])


@app.command()
def save(context: typer.Context, as_json: AsJson = False) -> None:
    """Save every zone now."""
    _run(context, lambda result: f"saved at tick {result['saved']}")


@app.command()
def drain(
    context: typer.Context,
    seconds: Annotated[float, typer.Option(help="The longest to wait for players to leave.")] = 0,
    zone: Annotated[
        str | None, typer.Option(help="Drain whichever process runs this zone.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Refuse new players, warn the rest, then save and stop or hand over to a standby."""

    def format_text(result: Result) -> str:
        zones = ", ".join(result.get("handed_over", ()))
        return f"draining {result['players']} players" + (zones and f"; a standby takes {zones}")

    _run(context, format_text)


@app.command()
def zones(context: typer.Context, as_json: AsJson = False) -> None:
    """List the zones, and in a shared world their holders and standbys."""
    _run(context, lambda result: _table(result["zones"]))


@app.command()
def instances(context: typer.Context, as_json: AsJson = False) -> None:
    """List the copies of instanced zones, with their players."""
    _run(context, lambda result: _table(result["instances"]) or "no copy is open")


@app.command()
def reset_instance(
    context: typer.Context,
    zone: Annotated[str, typer.Argument(help="A copy, such as crypt#7.")],
    as_json: AsJson = False,
) -> None:
    """Remove a copy of an instanced zone, and send its players back to where they came in."""
    _run(context, lambda result: f"reset {result['reset']}, with {result['players']} players")


@app.command()
def token(context: typer.Context) -> None:
    """Print the token of a server on this machine. It is valid until the server stops."""
    url = context.obj[0]
    if not (local := find_local_server(url)):
        sys.exit(f"no server of this user's runs at {url}")
    print(local.token)


def _run(context: typer.Context, format_text: Callable[[Result], str]) -> None:
    """Send the current command's name and parameters to the server, and print the result."""
    (url, token, as_json), arguments = context.obj, dict(context.params)
    as_json |= arguments.pop("as_json")
    try:
        request = encode(str(context.info_name).replace("-", "_"), arguments)
    except (OverflowError, ValueError) as error:
        raise typer.BadParameter(f"it cannot be sent: {error}") from None
    if len(request) > MAX_MESSAGE_BYTES:
        raise typer.BadParameter(f"a command has at most {MAX_MESSAGE_BYTES} bytes")
    outcome, result = _request(url, token, request)
    if outcome != "done":
        sys.exit(result)
    print(json.dumps(result) if as_json else format_text(result))
    if why := result.get("unsaved"):
        print(f"the server cannot save just now, and will keep trying: {why}", file=sys.stderr)
    if unreached := result.get("unreached"):
        sys.exit(f"not reached, so left out: {', '.join(unreached)}")


def _request(url: str, token: str, request: bytes) -> tuple[str, Any]:
    # Imported here, so that every other command starts sooner.
    from websockets.exceptions import InvalidStatus, InvalidURI, WebSocketException
    from websockets.sync.client import connect

    try:
        parts = urlsplit(url)
        path = parts.path.rstrip("/").removesuffix("/ws") + "/admin"
        where = parts._replace(scheme=parts.scheme.replace("http", "ws"), path=path).geturl()
        with connect(
            **admin_connect_options(where, find_admin_token(url, token)),
            max_size=None,  # `who` lists every player of a shared world
            proxy=None,
        ) as connection:
            connection.send(request)
            outcome, result = msgpack.unpackb(connection.recv(ANSWER_SECONDS, decode=False))[:2]
    except (InvalidURI, ValueError):
        raise typer.BadParameter(
            "should be like ws://127.0.0.1:8765/ws", param_hint="--url"
        ) from None
    except InvalidStatus as error:
        is_teems = "Teem-Reason" in error.response.headers
        return (
            "failed",
            f"refused: {bytes(error.response.body).decode().strip() if is_teems else error}",
        )
    except (OSError, WebSocketException) as error:
        return "failed", f"no answer from {url}: {error}"
    return outcome, result


def _format_recovery_code(result: Result) -> str:
    return f"{result['name']} can set a password with the recovery code {result['recovery_code']}"


def _until(time: float | None) -> str:
    return (
        "for good"
        if time is None
        else f"until {datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M} UTC"
    )


def _table(rows: list[Result]) -> str:
    cells = (
        [list(rows[0]), *([_cell(each) for each in row.values()] for row in rows)] if rows else []
    )
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _cell(value: object) -> str:
    match value:
        case None | []:
            return "-"
        case bool():
            return "yes" if value else "no"
        case [str(), *_]:
            return ", ".join(map(str, value))
    return str(value)
