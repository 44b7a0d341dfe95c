"""Building a model from YAML data, with validation errors in plain words."""

import copy
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from world.parsing.diagnostics import (
    MAX_DIAGNOSTICS_SHOWN,
    Diagnostic,
    KeyPath,
    WorldError,
    unknown_name,
)
from world.parsing.error_messages import describe_error, describe_value
from world.parsing.schema import SPLIT_AT_COMMA, Spec

MAX_REPAIRS = 4  # rounds; leaving out one value can make its parent invalid in turn

_OTHER_WORDS = {
    "color": "colour",
    "on": "event",
    "if": "when",
    "then": "do",
    "action": "do",
    "actions": "do",
}

Checked = TypeVar("Checked", bound=Spec)
DiagnosticAt = Callable[[KeyPath, str], Diagnostic]


def validate(model: type[Checked], data: Any, make_diagnostic: DiagnosticAt) -> Checked:
    """Build the model, or raise `WorldError` with every error in the data."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise WorldError(*_to_diagnostics(error.errors(), model, make_diagnostic)) from None


def validate_partially(
    model: type[Checked], data: dict[str, Any], make_diagnostic: DiagnosticAt
) -> tuple[Checked, list[Diagnostic], list[KeyPath]]:
    """Build the model with its invalid values left out.

    Returns the model, the errors, and the key paths that were left out. Raises `WorldError` if the
    data cannot be repaired, or has too many errors.
    """
    diagnostics: list[Diagnostic] = []
    gaps: list[KeyPath] = []
    for _ in range(MAX_REPAIRS):
        try:
            return model.model_validate(data), diagnostics, gaps
        except ValidationError as error:
            errors = error.errors()
        if not diagnostics:
            diagnostics, data = _to_diagnostics(errors, model, make_diagnostic), copy.deepcopy(data)
        if len(diagnostics) > MAX_DIAGNOSTICS_SHOWN:
            break
        gaps += [_repair(model, data, each) for each in errors]
    raise WorldError(*diagnostics)


def _to_diagnostics(
    errors: list[ErrorDetails], model: type[Spec], make_diagnostic: DiagnosticAt
) -> list[Diagnostic]:
    return [make_diagnostic(each["loc"], _error_message(each, model)) for each in errors[:1000]]


def _repair(root: type[Spec], data: Any, error: ErrorDetails) -> KeyPath:
    """Remove the invalid value from `data`, or replace it with a placeholder. Return its key
    path.
    """
    model, depth = _owner(root, error["loc"])
    keys, holder, owner = error["loc"], None, data
    for key in keys[:depth]:
        holder, owner = owner, _member(owner, key)
    if holder is not None and (depth == len(keys) or not isinstance(owner, dict)):
        if isinstance(holder, dict | list) and (isinstance(holder, dict) or owner is not holder):
            _replace(holder, keys[depth - 1], copy.deepcopy(model.placeholder))
        return keys[:depth]
    if depth == len(keys):
        return keys
    key, inner = keys[depth], _member(owner, keys[depth])
    if isinstance(inner, dict) and depth + 1 < len(keys):
        inner.pop(_as_written(inner, keys[depth + 1]), None)
        return keys[: depth + 2]
    owner.pop(_as_written(owner, key), None)
    if key in model.placeholder:
        owner[key] = copy.deepcopy(model.placeholder[str(key)])
    # if YAML split a value at a comma, its first half is invalid too
    return keys[: depth + (not _is_split(str(key)))]


def _is_split(key: str) -> bool:
    return key.count(")") > key.count("(")


def _as_written(mapping: dict[Any, Any], key: str | int) -> Any:
    """Return the mapping's own form of `key`, since YAML reads some keys as numbers."""
    return key if key in mapping else next((k for k in mapping if str(k) == str(key)), key)


def _member(holder: Any, key: str | int) -> Any:
    if isinstance(holder, dict):
        return holder.get(_as_written(holder, key))
    return holder[int(key)] if isinstance(holder, list) and key in range(len(holder)) else None


def _replace(holder: Any, key: str | int, value: Any) -> None:
    if isinstance(holder, dict):
        holder[_as_written(holder, key)] = value
    elif key in range(len(holder)):
        holder[key] = value


def _error_message(error: ErrorDetails, root: type[Spec]) -> str:
    names = [key for key in error["loc"] if isinstance(key, str) and key != "[key]"]
    name = names[-1] if names else "the file"
    match error["type"]:
        case "extra_forbidden" if _is_split(name):
            return f"{name!r}: {SPLIT_AT_COMMA}"
        case "extra_forbidden" if ":" in name:
            return f"unknown key {name!r}; put a space after the colon"
        case "extra_forbidden":
            keys = _owner(root, error["loc"])[0].fields_by_key()
            return unknown_name("key", name, keys, _OTHER_WORDS.get(name))
        case "missing":
            return f"{name!r} is missing" + (f" from {names[-2]!r}" if len(names) > 1 else "")
        case _ if error["loc"][-1:] == ("[key]",):
            section = names[-2] if isinstance(error["loc"][-2], str) else name
            return f"{section}: the name {describe_value(error['input'])} {describe_error(error)}"
    return f"{name}: {describe_error(error)}"


def _owner(root: type[Spec], keys: KeyPath) -> tuple[type[Spec], int]:
    """Return the innermost model along the key path, and how many of the keys lead to it."""
    owner, hint = (root, 0), root
    for depth, key in enumerate(keys, start=1):
        if get_origin(hint) in (list, dict):
            hint = _unwrap_hint(get_args(hint)[-1])
        elif _is_model(hint) and key in hint.fields_by_key():
            hint = _unwrap_hint(_hints_by_key(hint)[str(key)])
        else:
            break
        if _is_model(hint) and keys[depth : depth + 1] != ("[key]",):
            owner = hint, depth
    return owner


@cache
def _hints_by_key(model: type[Spec]) -> dict[str, Any]:
    hints = get_type_hints(model)  # this resolves a model's forward references to itself
    return {field.alias or name: hints[name] for name, field in model.model_fields.items()}


def _unwrap_hint(hint: Any) -> Any:
    while get_origin(hint) in (Annotated, Union, UnionType):
        hint = get_args(hint)[0]
    return hint


def _is_model(hint: Any) -> bool:
    return get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, Spec)
