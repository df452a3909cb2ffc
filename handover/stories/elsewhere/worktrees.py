"""What has been done to threads elsewhere and not committed: drafts, and unwritten changes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from handover.base.errors import CannotJudge
from handover.branches.commits import PlainEntry
from handover.chain.change import CLOSE, Change, as_one, in_runs
from handover.chain.commit import UNCOMMITTED
from handover.document.entry import Entry, as_markdown
from handover.git import files
from handover.logbook.records import ChangeRecord
from handover.snapshot.reader import Reader, open_project

# By key, when it was changed and how it then stood.
Uncommitted = dict[str, tuple[int, PlainEntry]]


def start_looking(reader: Reader, path: str) -> Callable[[], Uncommitted]:
    """For a draft. Most worktrees have none, which git can tell beside the caller's work."""
    if reader.project.is_private:  # whose one draft is every worktree's
        return dict
    is_dirty = files.any_uncommitted(path, reader.config.directory)

    def finish() -> Uncommitted:
        with suppress(CannotJudge, OSError):  # its own commands will say what is wrong
            if is_dirty():
                with open_project(path) as other:
                    return dict(_drafted(other))
        return {}

    return finish


def _drafted(reader: Reader) -> Iterator[tuple[str, tuple[int, PlainEntry]]]:
    handovers = reader.as_written().handovers
    for step in handovers.recent_steps:
        if step.adder.sha == UNCOMMITTED and not handovers[step.handover].is_join:
            yield from ((entry.key, (step.time, plain(entry))) for _, entry in step.changes)


def plain(entry: Entry) -> PlainEntry:
    return entry.closed_on, entry.text, entry.carried().items


def with_changes(typed: list[ChangeRecord], start: Callable[[str], PlainEntry | None]) -> Uncommitted:
    """`start` gives each thread as it stood there before them."""
    by_key: dict[str, list[Change]] = defaultdict(list)
    for one in typed:
        by_key[one.change.key].append(one.change)
    found = {}
    for key, changes in by_key.items():
        closed_on, text, items = start(key) or (None, "", ())
        entry = Entry(key, "" if closed_on else as_markdown(text), None, items)
        for change in map(as_one, in_runs(change for change in changes if change.verb != CLOSE)):
            entry = change.applied_to(entry)
        found[key] = changes[-1].time, plain(closing_by(changes[-1]) if changes[-1].verb == CLOSE else entry)
    return found


def closing_by(change: Change) -> Entry:
    return Entry(change.key, change.text or "", change.closing_day, change.items.add)
