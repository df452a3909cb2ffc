"""What `next` and `status` share: a list of threads, each with its step and any work elsewhere."""

from collections.abc import Callable

from handover.base.text import one_line
from handover.document.abridging import abridged, plain_lines_of
from handover.document.lessons import Lesson
from handover.logbook.orphans import WHAT_TO_DO, Orphan
from handover.stories.elsewhere.work import KeyedWork
from handover.stories.summary import Summary
from handover.system.terminal import say

_ELSEWHERE_SHOWN = 10
_PLACES_SHOWN = 3


def name_of(row: Summary | KeyedWork | Orphan) -> str:
    return f"{row.project}:{row.key}" if row.project else row.key


def show_threads(
    threads: list[Summary], width: int, limit: int, marks_of: Callable[[Summary], list[str]]
) -> None:
    margin = " " * (width + 4)
    for thread in threads:
        marks, style = marks_of(thread), "red" if thread.overdue else "yellow" if thread.stale else "dim"
        brackets = (f"[{', '.join(marks)}] " if marks else "", style)
        text, blocks = (
            abridged(plain_lines_of(thread.text), limit),
            [(f"  ({one})", "dim") for one in thread.blocking],
        )
        say("  ", (name_of(thread).ljust(width), "cyan"), "  ", brackets, text, *blocks)
        show_lessons(thread.lessons, margin, 2 * limit)
        if thread.next:
            say(margin, ("Next: ", "bold"), one_line(thread.next, 2 * limit))
        for work in thread.elsewhere[:_PLACES_SHOWN]:
            say(margin, ("Elsewhere: ", "bold"), work.line(limit, thread.text))
        if more := len(thread.elsewhere[_PLACES_SHOWN:]):
            say(margin, f"and in {more} more places: handover thread {thread.key}")


def show_lessons(lessons: list[Lesson], margin: str, limit: int) -> None:
    for kind, text in lessons:
        say(margin, (f"{kind.title()}: ", "bold"), one_line(text, limit))


def show_elsewhere(works: list[KeyedWork], limit: int, most: int | None = None) -> None:
    shown = works[: most or _ELSEWHERE_SHOWN]
    width = max((len(name_of(one)) for one in shown), default=0)
    if shown:
        say("\n", ("Only elsewhere", "bold"))
    for one in shown:
        say("  ", (name_of(one).ljust(width), "cyan"), "  ", one.work.line(limit))
    if len(works) > len(shown):
        say(f"  and {len(works) - len(shown)} more: handover next --limit {len(works)}")


def show_orphans(orphans: list[Orphan], limit: int, most: int | None = None) -> None:
    if not orphans:
        return
    say("\n", ("Left by branches and worktrees that are gone", "bold"))
    fresh = [orphan for orphan in orphans if not orphan.is_stale][: most or _ELSEWHERE_SHOWN]
    width = max((len(name_of(orphan)) for orphan in fresh), default=0)
    for orphan in fresh:
        say("  ", (name_of(orphan).ljust(width), "cyan"), "  ", orphan.line(3 * limit))
    if others := dict.fromkeys(name_of(orphan) for orphan in orphans if orphan not in fresh):
        say("  ", "Earlier: ", (", ".join(others), "cyan"))
    say("  ", (WHAT_TO_DO, "dim"))
