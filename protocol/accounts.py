"""The commands with which a player manages an account. They never reach a zone's step."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import ConfigDict, Field, TypeAdapter

from protocol.commands import Name, validate_arguments
from protocol.hello import MAX_JWT_CHARS, MAX_PASSWORD_CHARS

Password = Annotated[str, Field(strict=True, min_length=1, max_length=MAX_PASSWORD_CHARS)]
Jwt = Annotated[str, Field(strict=True, min_length=1, max_length=MAX_JWT_CHARS)]


class _Arguments:
    __pydantic_config__ = ConfigDict(extra="forbid")


@dataclass(frozen=True, repr=False)
class SignUp(_Arguments):
    password: Password | None = None
    jwt: Jwt | None = None


@dataclass(frozen=True, repr=False)
class ChangePassword(_Arguments):
    password: Password
    new_password: Password


@dataclass(frozen=True, repr=False)
class NewRecoveryCode(_Arguments):
    password: Password


@dataclass(frozen=True, repr=False)
class DeleteAccount(_Arguments):
    password: Password | None = None
    jwt: Jwt | None = None


@dataclass(frozen=True)
class ListCharacters(_Arguments):
    pass


@dataclass(frozen=True)
class CreateCharacter(_Arguments):
    name: Name
    class_name: Annotated[Name | None, Field(alias="class")] = None


@dataclass(frozen=True, repr=False)
class DeleteCharacter(_Arguments):
    name: Name
    password: Password | None = None
    jwt: Jwt | None = None


CharacterRequest = ListCharacters | CreateCharacter | DeleteCharacter
AccountRequest = SignUp | ChangePassword | NewRecoveryCode | DeleteAccount | CharacterRequest

ACCOUNT_REQUESTS: dict[str, TypeAdapter[AccountRequest]] = {
    "sign_up": TypeAdapter(SignUp),
    "change_password": TypeAdapter(ChangePassword),
    "new_recovery_code": TypeAdapter(NewRecoveryCode),
    "delete_account": TypeAdapter(DeleteAccount),
    "list_characters": TypeAdapter(ListCharacters),
    "create_character": TypeAdapter(CreateCharacter),
    "delete_character": TypeAdapter(DeleteCharacter),
}


def read_account_request(name: str, arguments: object) -> AccountRequest:
    return validate_arguments(ACCOUNT_REQUESTS[name].validate_python, arguments)
