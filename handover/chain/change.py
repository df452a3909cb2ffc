"""One change to one thread. Whatever changes a thread is first turned into these."""

from typing import NamedTuple

from handover.document.entry import Entry
from handover.document.items import ItemChange
from handover.document.next_step import NEXT, added_lines, step_of, without_steps

OPEN, UPDATE, CLOSE = "open", "update", "close"

# Where a change can come from, as a remark would name it. So can a commit, or another handover.
UNWRITTEN = "an unwritten change"
DRAFT = "the draft"
FLAGS = "this command"


class Change(NamedTuple):
    """Texts are Markdown."""

    verb: str
    key: str
    text: str | None = None
    append: str | None = None
    items: ItemChange = ItemChange()
    time: int = 0
    # What its author had in front of them: HEAD, the open entry's text, and a standing `Closes-Thread:`.
    base: str | None = None
    seen: str | None = None
    overrules: str | None = None
    source: str = UNWRITTEN
    # The date of a closing, unless that is the day of `time`.
    day: str | None = None
    # Whether it was made just now, so that no other work can have come between.
    is_fresh: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.append or any(self.items))


def between(before: Entry | None, after: Entry) -> Change:
    """The change that makes the one open entry into the other."""
    items = ItemChange.between(before.items if before else (), after.items)
    if before is None:
        return Change(OPEN, after.key, after.markdown, items=items)
    change = Change(UPDATE, after.key, items=items, seen=before.markdown)
    if after.markdown == before.markdown:
        return change
    if lines := added_lines(before.markdown, after.markdown):
        return change._replace(append=lines)
    if after.markdown == without_steps(before.markdown):
        return change._replace(items=items._replace(clear=(*items.clear, NEXT)))
    return change._replace(text=after.markdown)


def holds(text: str | None, lines: str) -> bool:
    """Whether a text has all that appending these lines would give it."""
    step, rest = step_of(f"\n{lines}"), without_steps(f"\n{lines}").strip("\n")
    return step in (None, step_of(text or "")) and (not rest or times_held(rest, text) > 0)


def times_held(lines: str, text: str | None) -> int:
    """How often a text holds these whole lines."""
    part, whole = ("".join(f"\n{line}\n" for line in one.split("\n")) for one in (lines, text or ""))
    return whole.count(part)
