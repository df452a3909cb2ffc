"""The boot load's threads, in the order of `next`."""

from handover.base.text import count, one_line
from handover.boot.section import Section, record, section
from handover.chain.activity import ThreadStatus
from handover.chain.ledger import PENDING
from handover.stories.agenda import Agenda

# A session is likely to start on one of the first few, so their texts are the last to shrink.
_LEADING = 3
_LONGEST_MARKS = 200


class Threads:
    def __init__(self, agenda: Agenda) -> None:
        self._ready = len(agenda.ready)
        self._threads = [*agenda.ready, *(held.thread for held in agenda.held)]
        reasons = {held.thread.key: held.detail for held in agenda.held}
        self._marks = [_marks(thread, reasons.get(thread.key)) for thread in self._threads]
        self._texts = [" ".join(thread.text.split()) for thread in self._threads]

    def section(self, keys: int, marks: int, leading: int, others: int) -> Section:
        """How many keys to show, how many with their marks, and how much of the texts."""
        shown = self._threads[:keys]
        limits = [max(leading, others) if n < _LEADING else others for n in range(len(shown))]

        def lines(places: range) -> list[str]:
            told = [n for n in places if limits[n]]
            full = [f"{shown[n].key}{self._marks[n]}: {one_line(self._texts[n], limits[n])}" for n in told]
            bare = ", ".join(shown[n].key + self._marks[n] * (n < marks) for n in places[len(told) :])
            return record(*full, *filter(None, [bare]))

        places = range(len(shown))
        groups = [
            section("Threads ready to work on, best first", lines(places[: self._ready])),
            section("Threads that are held, so not to start now", lines(places[self._ready :])),
        ]
        text = "\n\n".join(group.text for group in groups if group.text)
        if len(shown) < len(self._threads):
            more = count(len(self._threads) - len(shown), "thread")
            return Section(text, (f"{more} and all texts (`handover status`)",), lacks=more)
        cut = sum(len(whole) > limit for whole, limit in zip(self._texts, limits, strict=True))
        if cut:
            return Section(
                text, (f"{'the ends of ' * bool(others)}{count(cut, 'text')} (`handover thread KEY`)",)
            )
        return Section(text or "## Threads\nNone is open.")


def _marks(thread: ThreadStatus, held: str | None) -> str:
    marks = [*[PENDING] * (thread.state == PENDING), *thread.marks]
    if held:
        marks = [f"held: {held}", *(mark for mark in marks if mark not in held.split(", "))]
    shown = [one_line(mark, _LONGEST_MARKS) for mark in marks]
    return f" ({', '.join(shown)})" if shown else ""
