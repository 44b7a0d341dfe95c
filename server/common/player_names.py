"""Which new names are allowed, and which look alike, by Unicode's UTS #39 as ICU has it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import icu

from protocol.hello import JOINERS, MAX_FOLDED, fold_name
from protocol.wire import ProtocolError

SKELETON_VERSION: str = icu.ICU_VERSION  # a name's skeleton may change with Unicode's tables

# A name may not have one of these as a word, as in "[GM] Bob" or "admin2".
STAFF_TITLES = "admin", "administrator", "gm", "gamemaster", "moderator"
# Nor be one of these, whatever its digits and punctuation.
STAFF_NAMES = "mod", "operator", "system", "server", "staff", "support", "announcement"

_CHECKER = icu.SpoofChecker()
# Latin goes with any one other script but Cyrillic and Greek. The other checks are the defaults:
# digits of one system, and no mark that is doubled or hidden.
_CHECKER.setRestrictionLevel(icu.URestrictionLevel.MODERATELY_RESTRICTIVE)

# The blank Braille pattern, the object replacement character, the null notehead, and fillers.
_BLANKS = "\u2800\ufffc\U0001d159\U00016fe4\u115f\u1160\u3164\uffa0"
_WITHOUT_BLANKS = str.maketrans(_BLANKS, " " * len(_BLANKS))
# What a joiner can change the look of: a cursive letter, a virama or an emoji.
_JOINABLE = icu.UnicodeSet(
    "[[:jt=D:][:jt=L:][:jt=R:][:ccc=9:][[:M:]&[[:scx=Arab:][:scx=Sinh:]]][:scx=Sinh:]"
    "[:Extended_Pictographic:][:Emoji_Modifier:]\ufe0f]"
)
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")  # as in "GMBob"
_TAG = re.compile(r"[\[(<{](.*?)[\])>}]")  # as in "[Mod] Bob"
_WIDE_SPACES = " \u00a0\u3000"  # a narrower one can pass for none


@lru_cache(MAX_FOLDED)
def skeleton(name: str) -> str:
    """Two names that could be taken for each other have the same. It is not for showing."""
    plain = unicodedata.normalize("NFKC", name).translate(_WITHOUT_BLANKS)
    return " ".join(_CHECKER.getSkeleton(0, plain).casefold().split())


def check_new_name(name: str, reserved: Iterable[str] | None) -> None:
    """Raises `ProtocolError`. With None for `reserved`, it may be a name of the staff's."""
    plain = unicodedata.normalize("NFKC", name)
    has_stray_joiner = any(
        each in JOINERS and not _JOINABLE.contains(before)
        for before, each in zip(f" {name}", name, strict=False)
    )
    is_all_marks = all(unicodedata.category(each)[0] in "MZC" for each in plain)
    if has_stray_joiner or is_all_marks or any(map(_is_blank, name)):
        raise ProtocolError("bad_name", "that name has a character that shows nothing")
    if _CHECKER.check(plain):
        raise ProtocolError(
            "bad_name", "that name mixes alphabets, digits or accents in a way that could mislead"
        )
    if any("SMALL CAPITAL" in unicodedata.name(each, "") for each in plain):  # no skeleton has them
        raise ProtocolError("bad_name", "that name has small capitals, which could mislead")
    readings = plain, _CASE_CHANGE.sub(" ", plain), *_TAG.findall(plain)
    if reserved is not None and any(_is_reserved(each, reserved) for each in readings):
        raise ProtocolError("bad_name", "that name is kept for the game's staff")


def _is_blank(letter: str) -> bool:
    return letter in _BLANKS or (letter.isspace() and letter not in _WIDE_SPACES)


def _is_reserved(name: str, reserved: Iterable[str]) -> bool:
    titles = _spellings(*STAFF_TITLES)
    whole = titles | _spellings(*STAFF_NAMES, *reserved)
    # Before and after the skeleton, since that reads the 1 of "Adm1n" and of "GM1" as a letter.
    for each in (fold_name(name), skeleton(name)):
        form = each.replace("i", "l").replace(" ", "-")  # as the skeleton of an I is
        words = _NOT_LETTERS.split(form)
        # Two words count as one, as in "Game Master Bob", but initials do not.
        has_title = titles.intersection([*words, *(a + b for a, b in pairwise(words) if a[1:])])
        if has_title or "".join(words) in whole or form.replace("-", "") in whole:
            return True
    return False


def _spellings(*names: str) -> set[str]:
    cases = [case for each in names for case in (each, each.lower(), each.upper(), each.title())]
    forms = {form(each) for each in cases for form in (fold_name, skeleton)}
    return {each.replace(" ", "").replace("i", "l") for each in forms}
