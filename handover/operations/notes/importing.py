"""The notes that `handover import` makes."""

from pathlib import Path

from handover.base.config import CONFIG_FILE
from handover.base.formatting import reads_alike
from handover.base.text import today
from handover.importer.draft import NewNote
from handover.notes import editing
from handover.notes.note import TEXT, FieldValues, as_line, as_text
from handover.notes.notebook import Notebook, Placed
from handover.operations.notes.setup import turned_on
from handover.snapshot.reader import Reader


def keep_notes(reader: Reader, notes: list[NewNote], source: str, *, dry_run: bool) -> list[str]:
    """All or none, with notes turned on if need be. Returns what to tell the user."""
    if not notes:
        return []
    config, book = turned_on(reader, None), Notebook(reader)
    with book.writing(dry_run=dry_run):
        if config:
            book.also_write(Path(reader.repository.top), {CONFIG_FILE: config})
            book.done(book.shared, "turn notes on")
        kept = [_keep(book, note, as_line(source)) for note in notes]
    return [
        *([f"turned notes on in {CONFIG_FILE}"] if config else []),
        *(f"kept the {'pinned ' if one.note.is_pinned else ''}note {one.shown}" for one in kept),
        "to commit the notes with the draft: handover new --commit",
    ]


def _keep(book: Notebook, new: NewNote, source: str) -> Placed:
    """A note that an earlier import made of the same file is brought up to date."""
    text = as_text(new.text)
    change: FieldValues = {"description": as_line(new.description), TEXT: text, "source": source}
    change |= {"pinned": today()} if new.pin else {}
    for placed in book.notes():
        note = placed.note
        if (note.slug, note.fields.text("source")) == (new.slug, source):
            is_same = reads_alike(note.text, text) and note.description == change["description"]
            if not is_same or new.pin > note.is_pinned:
                editing.update(book, placed, change)
            return placed
    return editing.add(book, new.slug, new.type, change, private=new.type == "user")
