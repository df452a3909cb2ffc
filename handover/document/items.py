"""The items in an entry's brackets. A field of `Items` and a row of `KINDS` are all that a new one needs.

One that doesn't fit, such as `until we know`, is carried and shown, and means nothing to the tool.
"""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, NamedTuple

from handover.base.errors import CannotJudge
from handover.base.formatting import unmarked
from handover.base.keys import NONE, as_wait, is_in_another_project
from handover.base.results import Date, Schema, Wait
from handover.base.text import is_date, tidy, today
from handover.document.lessons import LESSONS
from handover.document.next_step import NEXT

REOPENED = "reopened"
# In a closing entry: the thread that it was folded into.
INTO = "into"
PRIORITIES = ("high", "low")

# As they stand in the brackets, such as `due 2027-01-31`.
ItemTexts = tuple[str, ...]


class Items(NamedTuple):
    """The values that the tool knows, and then all as written. A thread has these fields in JSON."""

    due: Date | None = None
    owner: str | None = None
    after: tuple[Wait, ...] = ()
    until: Date | None = None
    waiting: bool = False
    priority: Annotated[str, Schema(enum=PRIORITIES)] | None = None
    items: ItemTexts = ()

    def is_owned_by(self, name: str) -> bool:
        """A join may have left it with two owners."""
        return plain_name(name) in map(plain_name, values_of("owner", self.items))

    def still_true(self, blocked_by: list[str]) -> list[str]:
        """As written, but without the waits that are met. A wait for a folded thread names its heir."""
        shown = []
        for item in self.items:
            if any(key in self.after for key in values_of("after", [item])):
                shown += [f"after {key}" for key in blocked_by]
            elif not any(day <= today() for day in values_of("until", [item])):
                shown.append(item)
        return list(dict.fromkeys(shown))


def plain_name(owner: str) -> str:
    """The same for `Kim` and `@kim`."""
    return " ".join(owner.split()).removeprefix("@").casefold()


class ItemKind(NamedTuple):
    help: str
    # Empty for an item that takes no value.
    metavar: str
    expected: str
    example: str
    # The value as the tool uses it, or None if the text doesn't fit.
    read: Callable[[str], str | None]
    repeats: bool = False
    # Whether the first in order wins when both sides of a join set it. Otherwise both are kept.
    is_ordered: bool = True
    # Whether a value that doesn't fit is a fault in the handover.
    is_strict: bool = False


def _date(text: str) -> str | None:
    return text if is_date(text) else None


def _priority(text: str) -> str | None:
    return text.lower() if text.lower() in PRIORITIES else None


_A_DATE = ("DATE", "real date as YYYY-MM-DD", "2027-01-31", _date)

KINDS = {
    "due": ItemKind("When it is due.", *_A_DATE, is_strict=True),
    "owner": ItemKind("Whose it is.", "NAME", "name", "kim", lambda name: name or None, is_ordered=False),
    "after": ItemKind(
        "Hold it until that thread is closed.", "[PROJECT:]KEY", "key", "some-key", as_wait, repeats=True
    ),
    "until": ItemKind("Hold it before that day.", *_A_DATE),
    "waiting": ItemKind(
        "Hold it for something outside.", "", "true or false", "", lambda text: None if text else ""
    ),
    "priority": ItemKind("Its place in lists.", "high|low", "priority, high or low", "high", _priority),
}

# The next step and the lessons stand in the text, and are cleared as an item is.
CLEARABLE = (*KINDS, NEXT, *LESSONS)


class ItemChange(NamedTuple):
    """The names or whole items to clear, then those to add. One that doesn't repeat replaces its namesake."""

    clear: ItemTexts = ()
    add: ItemTexts = ()

    @classmethod
    def between(cls, before: ItemTexts, after: ItemTexts) -> "ItemChange":
        least = cls(tuple(i for i in before if i not in after), tuple(i for i in after if i not in before))
        return least if least.applied_to(before) == after else cls(before, after)

    def applied_to(self, written: ItemTexts) -> ItemTexts:
        added = {name for name in map(name_of, self.add) if name in KINDS and not KINDS[name].repeats}
        kept = (item for item in written if item in self.add or name_of(item) not in added)
        left = (item for item in kept if item not in self.clear and name_of(item) not in self.clear)
        return tuple(dict.fromkeys([*left, *self.add]))

    def then(self, name: str, value: Any) -> "ItemChange":
        """With one more value from a command. None, false, `none` or nothing clears the item."""
        values = value if value and KINDS[name].repeats and isinstance(value, list | tuple) else [value]
        added = [_to_write(name, one) for one in values if one and str(one).strip().lower() not in ("", NONE)]
        clear = self.clear if len(added) == len(values) else (*self.clear, name)
        return ItemChange(clear, (*self.add, *added))

    @property
    def flags(self) -> list[str]:
        """The arguments of a command that makes this change, as far as flags can."""
        cleared = dict.fromkeys(name for name in map(name_of, self.clear) if name in CLEARABLE)
        added = (item for item in self.add if name_of(item) in KINDS)
        words = [*(f"--clear {name}" for name in cleared), *(f"--{item}" for item in added)]
        return [part for word in words for part in word.split(" ", 1)]


def _to_write(name: str, value: Any) -> str:
    kind = KINDS[name]
    if not kind.metavar:
        if value is not True:
            raise CannotJudge(f"`{name}` must be {kind.expected}", f"give `{name}` the value true")
        return name
    text = " ".join(tidy(value).split()) if isinstance(value, str) else ""
    fitted = kind.read(text)
    # These would end the brackets, or be read as markup.
    sign = re.search(r"[,()<`\\]", text)
    if not fitted or sign:
        cause = (
            f"can't stand in brackets, with its `{sign[0]}`"
            if fitted and sign
            else f"is not a {kind.expected}"
        )
        raise CannotJudge(f"`{str(value)[:60]}` {cause}", f"give `{name}` a value such as {kind.example}")
    return f"{name} {fitted}"


def as_written(text: str) -> str:
    name, *value = unmarked(text).split()
    return " ".join([name_of(name) if name_of(name) in ("due", REOPENED) else name, *value])


def name_of(item: str) -> str:
    return item.partition(" ")[0].lower().rstrip(":")


def texts_of(name: str, written: Iterable[str]) -> list[str]:
    return [item.partition(" ")[2] for item in written if name_of(item) == name]


def values_of(name: str, written: Iterable[str]) -> list[str]:
    """Those that fit."""
    return [value for value in map(KINDS[name].read, texts_of(name, written)) if value is not None]


def known_in(written: ItemTexts, is_a_thread: Callable[[str], object]) -> Items:
    found: dict[str, Any] = {}
    if written:
        for name, kind in KINDS.items():
            values = values_of(name, written)
            if kind.read is as_wait:
                values = [wait for wait in values if is_in_another_project(wait) or is_a_thread(wait)]
            if values:
                found[name] = (
                    tuple(dict.fromkeys(values)) if kind.repeats else values[0] if kind.metavar else True
                )
    return Items(**found, items=written)


def merged(base: ItemTexts, sides: list[ItemTexts]) -> tuple[ItemTexts, bool]:
    """Each item that a side added, and none that one removed; and whether two sides set one differently."""
    every = dict.fromkeys(item for side in sides for item in side)
    kept = [item for item in every if item not in base or all(item in side for side in sides)]
    clash = False
    for name, kind in KINDS.items():
        values = set(values_of(name, kept))
        if not kind.repeats and not any(values <= set(values_of(name, side)) for side in sides):
            clash = True
            losers = values - {min(values)} if kind.is_ordered else set()
            kept = [item for item in kept if losers.isdisjoint(values_of(name, [item]))]
    return tuple(kept), clash
