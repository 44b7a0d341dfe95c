"""The `Bot` methods that manage its account."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from teem.client.commands import BotCommands
from teem.client.errors import Disconnected, Refused
from teem.client.login import JOIN_SECONDS, ClientLogin


class BotAccountCommands(BotCommands):
    id: int
    welcome: dict[str, Any]
    _login: ClientLogin
    _characters: list[dict[str, Any]]  # as the server last sent them

    @abstractmethod
    async def until(self, condition: Callable[[], Any], timeout: float | None = None) -> Any: ...

    @property
    def recovery_code(self) -> str | None:
        """The latest recovery code that the server issued. The server cannot show it again."""
        return self._login.recovery_code

    async def sign_up(self, password: str | None = None, *, jwt: str | None = None) -> None:
        """Turn this guest into an account. The character is kept, and gets a new `id`."""
        if self.welcome["account"]:
            raise Refused("has_account", "you have an account already")
        login, guest = self._login, self.id
        login.password, login.jwt = password, jwt
        try:
            await self._send_command("sign_up", password=password, jwt=jwt)
        except (Refused, Disconnected):  # success is answered with a new welcome instead
            if not self.welcome["account"]:
                login.password = login.jwt = None
                raise
        await self.until(lambda: self.id != guest, JOIN_SECONDS)

    async def change_password(self, password: str, new_password: str) -> None:
        """Set a new password, revoke all other access to the account, and renew `recovery_code`."""
        await self._send_command("change_password", password=password, new_password=new_password)
        self._login.password = new_password

    async def new_recovery_code(self, password: str) -> str:
        """Return a new recovery code. The previous code stops working."""
        await self._send_command("new_recovery_code", password=password)
        return str(self.recovery_code)

    async def list_characters(self) -> dict[str, str | None]:
        """Return the class of each of the account's characters, by name. The first one is first."""
        await self._send_command("list_characters")
        return {each["name"]: each["class"] for each in self._characters}

    async def create_character(self, name: str, player_class: str | None = None) -> None:
        """Give the account a further character. To play it, pass its name to `connect`."""
        await self._send_command("create_character", name=name, **{"class": player_class})

    async def delete_character(
        self, name: str, password: str | None = None, *, jwt: str | None = None
    ) -> None:
        """Permanently delete one of the account's further characters."""
        await self._send_command("delete_character", name=name, password=password, jwt=jwt)

    async def delete_account(self, password: str | None = None, *, jwt: str | None = None) -> None:
        """Permanently delete the account and its characters. The bot is then disconnected."""
        try:
            await self._send_command("delete_account", password=password, jwt=jwt)
        except Disconnected as ended:
            if ended.reason != "deleted":
                raise
