"""`handover init --share`: a private project's open threads, as unwritten changes of the ordinary one."""

from handover.author.editor import Editor
from handover.chain.change import OPEN, UPDATE, Change
from handover.document.entry import Entry
from handover.document.items import ItemChange
from handover.logbook.recording import record_changes
from handover.logbook.upcoming import Upcoming, current
from handover.notes.leaks import repeated_notes
from handover.operations.screening import unless_refused
from handover.snapshot.project import Project
from handover.snapshot.reader import Reader
from handover.system import locks


def open_threads(project: Project) -> list[Entry]:
    """They may repeat a private note, which was harmless until now."""
    with Reader(project) as reader:
        view = current(reader)
        entries = [entry for entry in map(view.next_entry_of, [*view.open, *view.pending]) if entry]
        unless_refused(repeated_notes(reader, [entry.text for entry in entries], ()))
    return entries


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
