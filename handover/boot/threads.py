"""The boot load's threads, in the order of `next`."""

from collections.abc import Collection
from itertools import groupby

from handover.base.text import count, one_line
from handover.boot.section import Section, record, section
from handover.chain.commit import UNCOMMITTED
from handover.chain.steps import changes_in
from handover.chain.threads import PENDING
from handover.chain.view import View
from handover.document.abridging import abridged, plain_lines_of
from handover.git import refs
from handover.logbook.orphans import WHAT_TO_DO, Orphan
from handover.snapshot.reader import Reader
from handover.stories.agenda import Agenda
from handover.stories.elsewhere.work import KeyedWork
from handover.stories.summary import Summary

# A session is likely to start on one of the first few, so their texts are the last to shrink.
_LEADING = 3
ROOMS = ("last texts", "leading texts", "texts", "stale texts", "lessons", "steps", "elsewhere")
_LONGEST_MARKS = 200
_PLACES_SHOWN = 2
# Between the lines of one entry.
_BELOW = "\n  "


class ThreadList:
    def __init__(self, agenda: Agenda, touched: Collection[str]) -> None:
        """`touched` has the keys that this work tree's last session changed."""
        ready, held = (
            sorted((one for one in some if not one.stale), key=lambda one: one.key not in touched)
            for some in (agenda.ready, agenda.held)
        )
        self._threads = [*ready, *held, *(one for one in (*agenda.ready, *agenda.held) if one.stale)]
        self._ready, self._fresh, self._touched = len(ready), len(ready) + len(held), touched
        self._marks = list(map(_marks, self._threads))
        self._lines = [plain_lines_of(thread.text) for thread in self._threads]
        self._lengths = [len(" ".join(lines)) for lines in self._lines]
        self._none = "None is open here." if agenda.elsewhere else "None is open."

    def section(self, keys: int, marks: int, *rooms: int) -> Section:
        """How many keys to show, and how many with their marks; then the room for each of `ROOMS`."""
        shown, (last, leading, others, stale, lessons, steps, places) = self._threads[:keys], rooms
        limits = [
            stale if one.stale else max(others, leading * (n < _LEADING), last * (one.key in self._touched))
            for n, one in enumerate(shown)
        ]

        def told(n: int) -> str:
            thread = shown[n]
            if thread.stale and not stale:
                return ""
            step_limit = max(steps, 2 * limits[n])
            lesson_limit = max(lessons, step_limit)
            text = [abridged(self._lines[n], limits[n], _BELOW)] if limits[n] else []
            text += [one_line(one.told, lesson_limit) for one in thread.lessons if lesson_limit]
            text += [f"Next: {one_line(thread.next, step_limit)}"] if thread.next and step_limit else []
            works = [
                f"  Elsewhere: {work.line(places, thread.text)}"
                for work in thread.elsewhere[: _PLACES_SHOWN * bool(places)]
            ]
            return (
                "\n".join([f"{thread.key}{self._marks[n]}: {_BELOW.join(filter(None, text))}", *works])
                if text or works
                else ""
            )

        def lines(numbers: range) -> list[str]:
            found: list[str] = []
            for is_told, run in groupby(((n, told(n)) for n in numbers), key=lambda pair: bool(pair[1])):
                texts = [text or shown[n].key + self._brief_marks(n) * (n < marks) for n, text in run]
                found += texts if is_told else [", ".join(texts)]
            return record(*found)

        numbers = range(len(shown))
        groups = [
            section("Threads ready to work on, best first", lines(numbers[: self._ready])),
            section("Threads that are held, so not to start now", lines(numbers[self._ready : self._fresh])),
            section("Threads that are stale", lines(numbers[self._fresh :])),
        ]
        text = "\n\n".join(group.text for group in groups if group.text)
        if len(shown) < len(self._threads):
            more = count(len(self._threads) - len(shown), "thread")
            return Section(text, (f"{more} and all texts (`handover status`)",), lacks=more)
        if cut := sum(length > limit for length, limit in zip(self._lengths, limits, strict=True)):
            return Section(
                text, (f"{'parts of ' * bool(others)}{count(cut, 'text')} (`handover thread KEY`)",)
            )
        return Section(text or f"## Threads\n{self._none}")

    def _brief_marks(self, n: int) -> str:
        thread = self._threads[n]
        if not thread.stale:
            return self._marks[n]
        return " (overdue)" if thread.overdue else ""


def last_touched(reader: Reader, view: View) -> set[str]:
    """The keys of what is unwritten, and of what this work tree has committed since the head, or in it."""
    ledger, keys = view.written, set(view.unwritten)
    if len(view.open) + len(view.pending) <= _LEADING or not reader.repository.has_work_tree:
        return keys
    heads = [adder for head in view.heads for adder in ledger.ancestry.adders(head)]
    earliest = min((commit.time for commit in (*heads, *ledger.since_head)), default=0)
    own = {UNCOMMITTED, *(refs.made_here(reader.repository, earliest) or ())}
    keys.update(key for commit in ledger.since_head if commit.sha in own for key in commit.keys)
    for head in view.heads:
        if any(adder.sha in own for adder in ledger.ancestry.adders(head)):
            document, paths = view.handovers[head], view.handovers.paths
            followed = [view.handovers[name] for name in document.front.follows if name in paths]
            keys.update(entry.key for _, entry in changes_in(document, followed))
    return keys


def _marks(thread: Summary) -> str:
    held = [f"held: {thread.hold.detail}"] if thread.hold else []
    parked = [work.where for work in thread.elsewhere[:1] if not work.holds]
    marks = [
        *held,
        *([PENDING] if thread.state == PENDING else []),
        *thread.marks_beside_hold,
        *thread.blocking,
        *parked,
    ]
    return f" ({', '.join(one_line(mark, _LONGEST_MARKS) for mark in marks)})" if marks else ""


def elsewhere_section(works: list[KeyedWork], most: int, limit: int) -> Section:
    lines = record(*(f"{key}: {work.line(limit)}" for key, work, _ in works[:most]))
    more = len(works[most:])
    left_out = f"{count(more, 'thread')} on other branches (`handover next`)" if more else ""
    return section("Threads that are only elsewhere, latest first", lines, left_out)


def orphans_section(orphans: list[Orphan], most: int, limit: int) -> Section:
    """`most` get their text, if they are not stale, and the rest only their keys."""
    if not (orphans and most):
        return Section(left_out=("what deleted branches left (`handover next`)",) if orphans else ())
    told = [orphan for orphan in orphans if not orphan.is_stale][: most if limit else 0]
    keys = ", ".join(dict.fromkeys(orphan.key for orphan in orphans if orphan not in told))
    lines = record(*(f"{one.key}: {one.line(limit)}" for one in told), *filter(None, [one_line(keys, 400)]))
    return section("Left by branches and worktrees that are gone, so not live work", [*lines, WHAT_TO_DO])
