"""Turns a world's names, which can be any text, into ones that a language accepts."""

import re
from collections.abc import Callable, Collection, Iterable


def identifiers(
    names: Iterable[str], reserved: Collection[str], case: Callable[[str], str] = str
) -> dict[str, str]:
    """Return a different identifier for each name. One that is taken gets an underscore."""
    found, taken = dict[str, str](), set(reserved)
    for name in sorted(names := list(names), key=lambda each: each != _word(each)):
        word = case(_word(name))
        while word in taken:
            word += "_"
        taken.add(word)
        found[name] = word
    return {name: found[name] for name in names}


def type_names(names: Iterable[str], ending: str) -> dict[str, str]:
    """Return a different name in PascalCase for each: `MailWaitingMessage` for `mail_waiting`."""
    found = dict[str, str]()
    for name in names:
        word = "".join(each[:1].upper() + each[1:] for each in _word(name).split("_")) + ending
        while word in found.values():
            word += "_"
        found[name] = word
    return found


def one_line(text: str) -> str:
    """Return a text that cannot end the comment that it is put in."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    return " ".join(printable.split()).replace("*/", "* /")


def _word(name: str) -> str:
    word = re.sub(r"\W", "_", name, flags=re.ASCII)
    return word if word[:1].isalpha() else f"n{word}"
