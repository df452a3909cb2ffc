"""One change to one thread. Whatever changes a thread is first turned into these."""

import datetime
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from handover.document.entry import Entry
from handover.document.items import ItemChange, ItemTexts
from handover.document.lessons import lessons_in, without_lessons
from handover.document.next_step import (
    NEXT,
    added_lines,
    appended,
    bare,
    is_plain,
    step_of,
    with_lessons_of,
    without_steps,
)

OPEN, UPDATE, CLOSE = "open", "update", "close"

# Where a change can come from, as a remark would name it. So can a commit, or another handover.
UNWRITTEN = "an unwritten change"
DRAFT = "the draft"
# Among the items that a closing clears, this stands for the text that it would keep.
WAS = "was"


class Change(NamedTuple):
    """Texts are Markdown."""

    verb: str
    key: str
    text: str | None = None
    append: str | None = None
    items: ItemChange = ItemChange()
    time: int = 0
    # What its author had in front of them: HEAD; the open entry's text, which a mere addition leaves out;
    # its step and items; how often it had the added lines; and any `Closes-Thread:` or closing handover.
    base: str | None = None
    seen: str | None = None
    seen_step: str | None = None
    seen_items: ItemTexts = ()
    seen_copies: int = 0
    overrules: str | None = None
    closed_in: str | None = None
    source: str = UNWRITTEN
    # The date of a closing, unless that is the day of `time`.
    day: str | None = None
    # Whether it was made just now, so that no other work can have come between.
    is_fresh: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.append or any(self.items))

    @property
    def closing_day(self) -> str:
        return self.day or datetime.date.fromtimestamp(self.time).isoformat()

    def made_on(self, entry: Entry | None) -> "Change":
        """With what its author saw of the thread."""
        if entry is None or not entry.is_open:
            return self
        return self._replace(
            seen=entry.markdown if self.text else None,
            seen_step=step_of(entry.markdown),
            seen_items=entry.items,
            seen_copies=occurrences(self.append or "", lines_in(entry.markdown)),
        )

    def applied_to(self, entry: Entry) -> Entry:
        """For an open entry, and a change that is no closing."""
        text = without_lessons(entry.markdown, self.items.clear) if self.items.clear else entry.markdown
        if self.text:
            text = with_lessons_of(text, self.text)
        elif entry.markdown and not (text or self.append):
            text = "It has no lessons."
        if NEXT in self.items.clear:
            text = without_steps(text) or "It has no next step."
        if self.append:
            text = appended(text, self.append)
        return Entry(self.key, text, None, self.items.applied_to(entry.items))


def between(before: Entry | None, after: Entry) -> Change:
    """The change that makes the one open entry into the other."""
    items = ItemChange.between(before.items if before else (), after.items)
    if before is None:
        return Change(OPEN, after.key, after.markdown, items=items)
    change = Change(UPDATE, after.key, items=items)
    if after.markdown == before.markdown:
        return change
    if lines := added_lines(before.markdown, after.markdown):
        return change._replace(append=lines)
    if after.markdown == without_steps(before.markdown):
        return change._replace(items=items._replace(clear=(*items.clear, NEXT)))
    removed = {lesson.kind for lesson in set(lessons_in(before.markdown)) - set(lessons_in(after.markdown))}
    return change._replace(text=after.markdown, items=items._replace(clear=(*items.clear, *sorted(removed))))


def in_runs(changes: Iterable[Change]) -> list[list[Change]]:
    """Lines that were added to one thread, with nothing between, can be added at once."""
    runs: list[list[Change]] = []
    growing: dict[str, list[Change]] = {}
    for change in changes:
        only_adds = change.verb == UPDATE and not (change.text or any(change.items))
        if not (only_adds and change.append and is_plain(change.append)):
            growing.pop(change.key, None)
            runs.append([change])
        elif change.key in growing:
            growing[change.key].append(change)
        else:
            runs.append(growing.setdefault(change.key, [change]))
    return runs


def as_one(run: list[Change]) -> Change:
    lines = "\n".join(change.append for change in run if change.append)
    return run[-1]._replace(append=lines or None, seen_step=run[0].seen_step)


def lines_in(text: str) -> Counter[str]:
    return Counter(map(bare, text.split("\n")))


def own_lines(added: str) -> list[str]:
    """Without any step, which takes the place of the last."""
    return list(filter(None, map(bare, without_steps(f"\n{added}").split("\n"))))


def occurrences(added: str, lines: Counter[str]) -> int:
    """How often a text with these lines has the added ones."""
    return min((lines[line] for line in own_lines(added)), default=0)


def holds(text: str | None, added: str) -> bool:
    """Whether a text has all that appending these lines would give it."""
    has_lines = not own_lines(added) or occurrences(added, lines_in(text or "")) > 0
    return has_lines and step_of(f"\n{added}") in (None, step_of(text or ""))
