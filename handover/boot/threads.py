"""The boot load's threads, in the order of `next`."""

from itertools import groupby

from handover.base.text import count, one_line
from handover.boot.section import Section, record, section
from handover.chain.threads import PENDING
from handover.document.abridging import abridged, plain_lines_of
from handover.logbook.orphans import WHAT_TO_DO, Orphan
from handover.stories.agenda import Agenda
from handover.stories.elsewhere.work import KeyedWork
from handover.stories.summary import Summary

# A session is likely to start on one of the first few, so their texts are the last to shrink.
_LEADING = 3
_LONGEST_MARKS = 200
_PLACES_SHOWN = 2
# Between the lines of one entry.
_BELOW = "\n  "


class Threads:
    def __init__(self, agenda: Agenda) -> None:
        self._ready = len(agenda.ready)
        self._threads = [*agenda.ready, *agenda.held]
        self._marks = list(map(_marks, self._threads))
        self._lines = [plain_lines_of(thread.text) for thread in self._threads]
        self._lengths = [len(" ".join(lines)) for lines in self._lines]
        self._none = "None is open here." if agenda.elsewhere else "None is open."

    def section(
        self, keys: int, marks: int, leading: int, others: int, lessons: int, steps: int, places: int
    ) -> Section:
        """How many keys to show, and how many with their marks; then the room for each kind of text."""
        shown = self._threads[:keys]
        limits = [max(leading, others) if n < _LEADING else others for n in range(len(shown))]

        def told(n: int) -> str:
            thread, step_limit = shown[n], max(steps, 2 * limits[n])
            lesson_limit = max(lessons, step_limit)
            text = [abridged(self._lines[n], limits[n], _BELOW)] if limits[n] else []
            text += [one_line(one.told, lesson_limit) for one in thread.lessons if lesson_limit]
            text += [f"Next: {one_line(thread.next, step_limit)}"] if thread.next and step_limit else []
            works = [
                f"  Elsewhere: {work.line(places)}"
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
                texts = [text or shown[n].key + self._marks[n] * (n < marks) for n, text in run]
                found += texts if is_told else [", ".join(texts)]
            return record(*found)

        numbers = range(len(shown))
        groups = [
            section("Threads ready to work on, best first", lines(numbers[: self._ready])),
            section("Threads that are held, so not to start now", lines(numbers[self._ready :])),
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


def _marks(thread: Summary) -> str:
    held = [f"held: {thread.hold.detail}"] if thread.hold else []
    parked = [work.where for work in thread.elsewhere[:1] if not work.holds]
    marks = [
        *held,
        *[PENDING] * (thread.state == PENDING),
        *thread.marks_beside_hold,
        *thread.blocking,
        *parked,
    ]
    return f" ({', '.join(one_line(mark, _LONGEST_MARKS) for mark in marks)})" if marks else ""


def elsewhere_section(works: list[KeyedWork], most: int, limit: int) -> Section:
    lines = record(*(f"{key}: {work.line(limit)}" for key, work in works[:most]))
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
