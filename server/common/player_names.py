"""Checks on new player names, and look-alike detection by Unicode's UTS #39 (through ICU)."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import icu

from protocol.hello import JOINERS, MAX_FOLDED, fold_name
from protocol.wire import ProtocolError

SKELETON_VERSION: str = icu.ICU_VERSION  # a name's skeleton may change with Unicode's tables

# A name may not contain one of these as a word, as in "[GM] Bob" or "admin2".
STAFF_TITLES = "admin", "administrator", "gm", "gamemaster", "moderator"
# A name may not equal one of these, ignoring its digits and punctuation.
STAFF_NAMES = "mod", "operator", "system", "server", "staff", "support", "announcement"

_CHECKER = icu.SpoofChecker()
# Latin may be mixed with any one other script except Cyrillic and Greek. The other checks are ICU's
# defaults: digits from one system only, and no doubled or hidden marks.
_CHECKER.setRestrictionLevel(icu.URestrictionLevel.MODERATELY_RESTRICTIVE)

# The blank Braille pattern, the object replacement character, the null notehead, and fillers.
_BLANKS = "\u2800\ufffc\U0001d159\U00016fe4\u115f\u1160\u3164\uffa0"
_WITHOUT_BLANKS = str.maketrans(_BLANKS, " " * len(_BLANKS))
# Characters whose look a joiner can change: cursive letters, viramas and emoji.
_JOINABLE = icu.UnicodeSet(
    "[[:jt=D:][:jt=L:][:jt=R:][:ccc=9:][[:M:]&[[:scx=Arab:][:scx=Sinh:]]][:scx=Sinh:]"
    "[:Extended_Pictographic:][:Emoji_Modifier:]\ufe0f]"
)
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")  # as in "GMBob"
_TAG = re.compile(r"[\[(<{](.*?)[\])>}]")  # as in "[Mod] Bob"
_WIDE_SPACES = " \u00a0\u3000"  # a narrower space could be mistaken for no space


@lru_cache(MAX_FOLDED)
def skeleton(name: str) -> str:
    """Return a comparison key that look-alike names share. It is not meant for display."""
    plain = unicodedata.normalize("NFKC", name).translate(_WITHOUT_BLANKS)
    return " ".join(_CHECKER.getSkeleton(0, plain).casefold().split())


def check_new_name(name: str, reserved: Iterable[str] | None) -> None:
    """Raise `ProtocolError` if the name is not allowed for a new player.

    `reserved` adds to the built-in staff names. Pass None to allow staff names.
    """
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
    # Skeletons do not map small capitals to ordinary letters.
    if any("SMALL CAPITAL" in unicodedata.name(each, "") for each in plain):
        raise ProtocolError("bad_name", "that name has small capitals, which could mislead")
    readings = plain, _CASE_CHANGE.sub(" ", plain), *_TAG.findall(plain)
    if reserved is not None and any(_is_reserved(each, reserved) for each in readings):
        raise ProtocolError("bad_name", "that name is kept for the game's staff")


def _is_blank(letter: str) -> bool:
    return letter in _BLANKS or (letter.isspace() and letter not in _WIDE_SPACES)


def _is_reserved(name: str, reserved: Iterable[str]) -> bool:
    titles = _spellings(*STAFF_TITLES)
    whole = titles | _spellings(*STAFF_NAMES, *reserved)
    # Check the folded name too, since the skeleton turns the 1 of "Adm1n" or "GM1" into a letter.
    for each in (fold_name(name), skeleton(name)):
        form = each.replace("i", "l").replace(" ", "-")  # the skeleton of "I" is "l"
        words = _NOT_LETTERS.split(form)
        # Adjacent words are also joined, as in "Game Master Bob", but initials are not.
        has_title = titles.intersection([*words, *(a + b for a, b in pairwise(words) if a[1:])])
        if has_title or "".join(words) in whole or form.replace("-", "") in whole:
            return True
    return False


def _spellings(*names: str) -> set[str]:
    cases = [case for each in names for case in (each, each.lower(), each.upper(), each.title())]
    forms = {form(each) for each in cases for form in (fold_name, skeleton)}
    return {each.replace(" ", "").replace("i", "l") for each in forms}
