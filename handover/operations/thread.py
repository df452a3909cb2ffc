"""`handover thread`. Not by way of the graph: importing networkx would take longer than all the rest."""

from typing import NamedTuple

from handover.base.results import CommitId, Inline, Key
from handover.chain.ledger import State
from handover.document.items import Items
from handover.git.line_counts import lines_changed
from handover.operations.lookup import find_handover, find_key
from handover.snapshot.reader import Reader
from handover.stories import selection
from handover.stories.gather import gather
from handover.stories.telling import Event


class ChangedFile(NamedTuple):
    path: str
    added: int
    removed: int


class Thread(NamedTuple):
    key: Key
    state: State
    closing: CommitId | None
    items: Inline[Items]
    events: list[Event]
    files: list[ChangedFile]
    commits_unread: int


def thread(key: str, between: tuple[str, str] | None = None) -> Thread:
    with Reader() as reader:
        ledger = reader.current()
        [(summary, events)] = gather(reader, ledger, [find_key(ledger, key)])
        if between:
            events = selection.between(
                reader, ledger, events, *(find_handover(ledger, part) for part in between)
            )
        totals, unread = lines_changed(
            reader.repository, (e["commit"] for e in events if "handover" not in e)
        )
    files = [
        ChangedFile(path, *lines) for path, lines in totals.items() if not ledger.config.is_handover(path)
    ]
    files.sort(key=lambda file: (-file.added - file.removed, file.path))
    return Thread(summary.key, summary.state, summary.closing, summary.items, events, files, unread)
