"""A draft, the record of how `new` last wrote it, and what has been edited in it since."""

import re
import time

from handover.base.config import handover_id
from handover.chain.handovers import Handovers
from handover.chain.ledger import Ledger
from handover.document.prose import prose_of
from handover.document.reading import Document, read_document
from handover.logbook.book import Logbook
from handover.logbook.records import (
    DELETED,
    EDIT,
    ChangeRecord,
    Ended,
    HandoverRecord,
    Record,
    front_of,
    new_id,
)


def is_record_of(written: HandoverRecord, name: str, document: Document) -> bool:
    """Its user may have renamed it. One from the same second ends in four random digits of its own."""
    own = handover_id(written.path)
    is_renamed = own[-5:] == name[-5:] or not re.search("-[0-9a-f]{4}$", name)
    return own == name or (is_renamed and written.front == front_of(document.front))


def name_of(written: HandoverRecord, handovers: Handovers) -> str | None:
    """Its id among these handovers."""
    if (name := handover_id(written.path)) in handovers.paths:
        return name
    return next((one for one in handovers.recent if is_record_of(written, one, handovers[one])), None)


def record_of(book: Logbook, name: str, document: Document) -> HandoverRecord | None:
    """The latest for that handover."""
    return next(
        (one for one in reversed(book.live.written.values()) if is_record_of(one, name, document)), None
    )


def new_record(
    branch: str | None, path: str, data: bytes, took: list[str], keys: list[str]
) -> HandoverRecord:
    texts = (path, *prose_of(data), data.decode(), front_of(read_document(data).front))
    lists = (tuple(dict.fromkeys(took)), tuple(dict.fromkeys(keys)))
    return HandoverRecord(new_id(), "", branch, int(time.time()), *texts, *lists)


def read_back(
    book: Logbook,
    written: HandoverRecord | None,
    document: Document,
    ledger: Ledger,
    branch: str | None,
    head: str | None,
) -> list[Record]:
    """The one place where edits by hand become records. `ledger` is the state without the draft."""
    from handover.chain.edits import edits, starting_point

    is_known = written and written.markdown
    before = (
        read_document(written.markdown.encode()).entries
        if written and is_known
        else starting_point(document, ledger)
    )
    command, branch = new_id(), written.branch if written else branch
    seconds, base = document.front.time or int(time.time()), document.front.base or head
    found: list[Record] = [
        ChangeRecord(
            f"{command}.{number}",
            command,
            book.worktree,
            branch,
            change._replace(time=seconds, base=base),
            role=EDIT,
            draft=written and written.id,
        )
        for number, change in enumerate(edits(before, document.entries))
    ]
    taken = (book.live.typed[name] for name in (written.took if written else ()) if name in book.live.typed)
    if deleted := tuple(one.id for one in taken if one.change.key not in document.entries):
        found.append(Ended(DELETED, deleted))
    return found


def with_edits(
    written: HandoverRecord | None, edits: list[Record], branch: str | None, path: str, data: bytes
) -> HandoverRecord:
    """The record of a handover that now holds these edits too."""
    typed = [one for one in edits if isinstance(one, ChangeRecord)]
    took = [*((written.id, *written.took) if written else ()), *(one.id for one in typed)]
    keys = [*(written.keys if written else ()), *(one.change.key for one in typed)]
    record = new_record(branch, path, data, took, keys)
    return record._replace(older=written.older, told=written.told) if written else record
