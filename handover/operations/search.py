"""`handover search`."""

from typing import Literal, NamedTuple

from handover.base.results import CommitId, Key
from handover.base.text import tidy
from handover.chain.ledger import State
from handover.search import history
from handover.snapshot.reader import Reader


class Hit(NamedTuple):
    kind: Literal["thread", "handover", "commit", "note", "journal"]
    # A thread's text as it is now, a commit's subject, or a title.
    text: str
    # The words around the match.
    snippet: str
    key: Key | None = None
    state: State | None = None
    unwritten: bool | None = None
    # A closed thread's last open text.
    about: str | None = None
    handover: str | None = None
    commit: CommitId | None = None
    path: str | None = None


class Found(NamedTuple):
    results: list[Hit]
    # Present if notes were left out: a line for each that could not be read, and one if they are locked.
    unread: list[str] | None


def search(query: str, *, limit: int = 5) -> Found:
    """`limit` holds for each kind, so that many threads can't crowd out the one commit that explains them."""
    query = tidy(query)
    with Reader() as reader:
        ledger = reader.current()
        threads, handovers, commits = history.search(reader, ledger, query, limit)
        hits = [
            *(
                Hit(
                    "thread",
                    ledger.text_of(key),
                    snippet,
                    key,
                    ledger.state(key),
                    key in ledger.unwritten,
                    ledger.about(key),
                )
                for key, _, snippet in threads
            ),
            *(Hit("handover", title, snippet, handover=name) for name, title, snippet in handovers),
            *(Hit("commit", subject, snippet, commit=sha) for sha, subject, snippet in commits),
        ]
        notes, unread = _in_notes(reader, query, limit)
    return Found(hits + notes, unread or None)


def _in_notes(reader: Reader, query: str, limit: int) -> Found:
    if not (reader.config.memory and reader.repository.has_work_tree):
        return Found([], [])
    from handover.notes import search as notes
    from handover.notes.notebook import Notebook

    hits, unread = notes.search(Notebook(reader), query, limit, everything=False, with_handovers=False)
    return Found([Hit(hit.kind, hit.title, hit.snippet, path=hit.path) for hit in hits], unread)
