"""What other worktrees have done to threads and not committed: their drafts and unwritten changes."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from handover.base.errors import CannotJudge
from handover.chain.commit import UNCOMMITTED
from handover.git import files
from handover.snapshot import unwritten
from handover.snapshot.reader import Reader
from handover.stories.elsewhere.pieces import Effort


def start_looking(path: str, folder: str) -> Callable[[], list[Effort]]:
    """Most have nothing, which git can tell beside the caller's work."""
    is_dirty = files.any_uncommitted(path, folder)

    def finish() -> list[Effort]:
        with suppress(CannotJudge, OSError):  # its own commands will say what is wrong
            if is_dirty() or unwritten.changed_keys(path):
                with Reader(path) as other:
                    return list(_efforts(other))
        return []

    return finish


def _efforts(reader: Reader) -> Iterator[Effort]:
    view, (author, email) = reader.current(), reader.repository.author()
    handovers = view.handovers
    drafted = {
        entry.key: step.time
        for step in handovers.recent_steps
        if step.adder.sha == UNCOMMITTED and not handovers[step.handover].is_join
        for _, entry in step.changes
    }
    for key, time in (drafted | view.unwritten_times).items():
        if entry := view.next_entry_of(key):
            said = (entry.closed_on, entry.text, entry.carried().items)
            yield Effort(key, time, author, email.lower(), (UNCOMMITTED,), 0, said, "", False)
