"""The items in an entry's brackets. A field of `Items` and a row of `KINDS` are all that a new one needs."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from handover.base.results import Date
from handover.base.text import is_date

REOPENED = "reopened"

# As they stand in the brackets, such as `due 2027-01-31`. Those that the tool doesn't know are carried too.
Written = tuple[str, ...]


class Items(NamedTuple):
    """The values that the tool knows. Every view's JSON has these fields."""

    due: Date | None = None


class Kind(NamedTuple):
    expected: str
    example: str
    fits: Callable[[str], bool]
    # Chooses among the values of a join's sides.
    choose: Callable[[list[str]], str] = min
    # Whether a value that doesn't fit is a fault in the handover.
    is_strict: bool = False


KINDS = {"due": Kind("real date as YYYY-MM-DD", "2027-01-31", is_date, is_strict=True)}


def as_written(text: str) -> str:
    name, *value = text.split()
    known = name.lower().rstrip(":")
    return " ".join([known if known in KINDS or known == REOPENED else name, *value])


def values_of(name: str, written: Iterable[str]) -> list[str]:
    return [value for own, _, value in (item.partition(" ") for item in written) if own == name]


def known_in(written: Written) -> Items:
    return Items(**{name: value for name in KINDS for value in values_of(name, written)})


def with_item(written: Written, name: str, value: str | None) -> Written:
    others = tuple(item for item in written if item.partition(" ")[0] != name)
    return (f"{name} {value}", *others) if value else others


def joined(sides: list[Written]) -> Written:
    written = tuple(dict.fromkeys(item for side in sides for item in side))
    for name, kind in KINDS.items() if len(sides) > 1 else ():
        if values := values_of(name, written):
            written = with_item(written, name, kind.choose(values))
    return written
