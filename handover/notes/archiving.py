"""Moving what has gone cold to the archive."""

import datetime
import hashlib
from typing import NamedTuple

from handover.base.text import today
from handover.chain.notes.log import ARCHIVE
from handover.git import files, walk
from handover.notes import journal
from handover.notes.note import days_since
from handover.notes.notebook import Notebook, Placed

UNTOUCHED_DAYS = 90


class Move(NamedTuple):
    source: str
    target: str


def archive(book: Notebook, named: list[Placed], *, dry_run: bool) -> list[Move]:
    """The notes named or, with none, the cold ones and the old journal."""
    for placed in named:
        book.require_right(placed, "archive it early")
    chosen = named or _cold(book)
    moves = []
    for store in book.stores:
        acts = []
        for note in (placed.note for placed in chosen if placed.store is store):
            digest = hashlib.sha256(note.data).hexdigest()
            # By month, so that two clones that archive the same note mostly write the same file.
            target = f"{ARCHIVE}/{today()[:7]}/{note.path}"
            if store.has(target):
                target = f"{target[:-3]}.{digest[:8]}.md"
            moves.append(Move(store.shown(note.path), store.shown(target)))
            if not dry_run:
                # Its open claims go with it, inside it.
                while note.claim_files:
                    store.remove(note.claim_files.popitem()[1])
                note.fields.set("origin", note.path)
                note.fields.set("sha256", digest)
                store.write(target, note.render())
                acts.append(f"archive {note.path} to {target}, sha256 {digest}")
                store.remove(note.path)
        for roll in [] if named else list(journal.due_to_roll(store)):
            moves.append(Move(store.shown(roll.source), store.shown(roll.into)))
            if not dry_run:
                acts.append(
                    f"archive {roll.source} to {journal.gather(store, roll)}, gathered in {roll.into}"
                )
                store.remove(roll.source)
        if acts:
            book.done(store, *acts)
    return moves


def _cold(book: Notebook) -> list[Placed]:
    candidates = [placed for placed in book.notes() if not placed.note.is_pinned and not placed.note.claims]
    committed = _last_committed(book) if any(not placed.note.touched for placed in candidates) else {}

    def touched(placed: Placed) -> str:
        seconds = committed.get(placed.shown) or placed.store.files.modified(placed.note.path)
        return placed.note.touched or datetime.date.fromtimestamp(seconds).isoformat()

    return [placed for placed in candidates if days_since(touched(placed)) >= UNTOUCHED_DAYS]


def _last_committed(book: Notebook) -> dict[str, int]:
    """For the shared notes that haven't been edited since. A fresh clone's file times say nothing."""
    repository, folder = book.repository, book.folder
    if not book.reader.parents:
        return {}
    commits, changes = walk.messages_and_changes(repository, ["HEAD"], [folder, f"{folder}/{ARCHIVE}"])
    times = {path: commit.time for commit in reversed(commits) for path, *_ in changes.get(commit.sha, ())}
    edited = files.edited(repository, folder)
    return {repository.shown(path): time for path, time in times.items() if path not in edited}
