"""The open threads go along, as unwritten changes, when a project becomes ordinary or private."""

from handover.author.editor import Editor
from handover.base import shell
from handover.base.config import Config
from handover.base.errors import CannotJudge
from handover.chain.change import OPEN, UPDATE, Change
from handover.chain.view import View
from handover.document.entry import Entry
from handover.document.items import ItemChange
from handover.git.repository import Repository
from handover.logbook import file as logbook
from handover.logbook.recording import record_changes
from handover.logbook.upcoming import Upcoming, current
from handover.notes.leaks import repeated_notes
from handover.operations.screening import unless_refused
from handover.snapshot.project import Project, ordinary
from handover.snapshot.reader import Reader
from handover.system import locks


def threads_to_share(project: Project) -> tuple[list[Entry], list[str]]:
    """Of a private project, with what to tell the user. They may repeat a private note, until now no harm."""
    with Reader(project) as reader:
        upcoming = Upcoming(reader)
        if path := next((place.worktree for place in upcoming.places.away if place.worktree), None):
            mend = shell.command("handover", "-C", path, "new")
            raise CannotJudge(f"{path} has unwritten changes, which would be left behind", mend)
        entries = _open_in(upcoming.view)
        unless_refused(repeated_notes(reader, [entry.text for entry in entries], ()))
        orphans = ", ".join(orphan.key for orphan in upcoming.orphans(upcoming.view))
    return entries, [f"what removed worktrees left stays private: {orphans}"] if orphans else []


def threads_left_in(code: Repository) -> list[Entry]:
    """Those from when it was an ordinary project, whose configuration is gone."""
    if not logbook.has_words(ordinary(code)):
        return []
    with Reader(ordinary(code)) as reader:
        reader.config = Config()
        return _open_in(current(reader))


def _open_in(view: View) -> list[Entry]:
    return [entry for entry in map(view.next_entry_of, [*view.open, *view.pending]) if entry]


def bring_in(reader: Reader, entries: list[Entry]) -> list[str]:
    """Returns what to tell the user. A thread that the project has already gains the text."""
    with locks.locked(reader.repository.top):
        upcoming = Upcoming(reader)
        applied = upcoming.applied()
        editor = Editor(upcoming, applied, next(iter(reader.parents), None), lambda _: None)
        for entry in entries:
            now, items = applied.entry_of(entry.key), ItemChange(add=entry.carried().items)
            if not (now and now.is_open):
                editor.open(Change(OPEN, entry.key, entry.markdown, items=items), reopen=now is not None)
            elif entry.markdown not in now.markdown:
                editor.update(Change(UPDATE, entry.key, append=entry.markdown))
        if editor.typed:
            record_changes(upcoming, editor.typed, [])
    keys = ", ".join(entry.key for entry in entries)
    return (
        [f"these threads are unwritten changes now, so read them before `handover new`: {keys}"]
        if keys
        else []
    )
