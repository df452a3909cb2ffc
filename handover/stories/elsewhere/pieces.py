"""The commits that only other branches have, and what each did to threads."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from handover.base.config import CONFIG_FILE, handover_id
from handover.chain.closing import asks_to_close
from handover.chain.commit import Commit
from handover.chain.steps import changes_in
from handover.chain.view import View
from handover.document.items import ItemTexts
from handover.git import files, walk
from handover.snapshot.reader import Reader

# Of each branch, the newest.
_MOST_COMMITS = 1000

# A closing date, a text and items. Like all here, it is made of what the cache can hold.
Said = tuple[str | None, str, ItemTexts]


class Piece(NamedTuple):
    """One commit."""

    sha: str
    parents: list[str]
    time: int
    author: str
    email: str
    subject: str
    keys: tuple[str, ...]
    closes: tuple[str, ...]
    # The paths of the handovers that it added, and the entries that its handovers changed.
    added: tuple[str, ...]
    entries: dict[str, Said]
    # The paths of its joins. Any branch may write the very same, so they tell nothing of its landing.
    joins: tuple[str, ...]


class Effort(NamedTuple):
    """All that some pieces did to one thread."""

    key: str
    time: int
    author: str
    email: str
    shas: tuple[str, ...]
    commits: int
    said: Said | None
    # The last commit that named it, unless a handover has changed its entry since.
    subject: str
    is_closing: bool


def efforts_of(pieces: list[Piece]) -> list[Effort]:
    found: dict[str, Effort] = {}
    for piece in pieces:
        for key in dict.fromkeys([*piece.keys, *piece.entries]):
            before = found.get(key) or Effort(key, 0, "", "", (), 0, None, "", False)
            is_listed = key in piece.entries
            found[key] = Effort(
                key,
                max(before.time, piece.time),
                piece.author,
                piece.email.lower(),
                (*before.shas, piece.sha),
                before.commits + (key in piece.keys),
                piece.entries.get(key, before.said),
                "" if is_listed else piece.subject,
                key in piece.closes and not is_listed,
            )
    return list(found.values())


class PieceReader:
    """One walk for all the tips, as far as `bases`. Behind some of those lie the `older` pieces.

    `here` has most of the handovers that theirs follow.
    """

    def __init__(
        self, reader: Reader, here: View, tips: list[str], bases: list[str], older: list[Piece]
    ) -> None:
        self._reader, self._here, config = reader, here, reader.config
        revisions = [*tips, *(f"^{sha}" for sha in (*bases, config.since) if sha)]
        commits, changes = walk.of_many(reader.repository, revisions, [CONFIG_FILE, config.directory])
        self._commits = {commit.sha: commit for commit in commits}
        self._pieces = {piece.sha: piece for piece in older}
        self._place = {sha: place for place, sha in enumerate([*self._commits, *reversed(self._pieces)])}
        self._changes = {
            sha: [(path, blob, before) for path, blob, before in changed if blob and config.is_handover(path)]
            for sha, changed in changes.items()
        }
        self._blobs = {handover_id(p): blob for changed in self._changes.values() for p, blob, _ in changed}
        reader.store.prefetch(self._blobs.values())

    def pieces_of(self, tip: str) -> list[Piece]:
        """Parents first."""
        found: list[Piece] = []
        seen = {tip}
        waiting = [(self._place[tip], tip)] if tip in self._place else []
        while waiting and len(found) < _MOST_COMMITS:
            sha = heapq.heappop(waiting)[1]
            if sha not in self._pieces:
                self._pieces[sha] = self._piece(self._commits[sha])
            found.append(self._pieces[sha])
            for parent in found[-1].parents:
                if parent in self._place and parent not in seen:
                    seen.add(parent)
                    heapq.heappush(waiting, (self._place[parent], parent))
        return found[::-1]

    def _piece(self, commit: Commit) -> Piece:
        store, changes = self._reader.store, self._changes.get(commit.sha, ())
        joins = tuple(path for path, blob, _ in changes if store[blob].is_join)
        added = tuple(path for path, _, before in changes if not before and path not in joins)
        who = (commit.time, commit.author, commit.email)
        named = (commit.subject, commit.keys, tuple(asks_to_close(commit)))
        return Piece(commit.sha, commit.parents, *who, *named, added, dict(self._entries(commit)), joins)

    def _entries(self, commit: Commit) -> Iterator[tuple[str, Said]]:
        store = self._reader.store
        for _, blob, before in self._changes.get(commit.sha, ()):
            document = store[blob]
            if document.is_join:  # it only gathers what others did
                continue
            followed = before or list(
                filter(None, (self._blob_of(name, commit) for name in document.front.follows))
            )
            for _, entry in changes_in(document, [store[one] for one in followed]):
                if not any(store[one].entries.get(entry.key) == entry for one in before):
                    yield entry.key, (entry.closed_on, entry.text, entry.carried().items)

    def _blob_of(self, name: str, commit: Commit) -> str | None:
        handovers, reader = self._here.handovers, self._reader
        if name not in self._blobs and name in handovers.paths and files.ON_DISK not in handovers.blob(name):
            return handovers.blob(name)
        if name not in self._blobs:
            listed = files.in_commit(reader.repository, commit.sha, reader.config.directory)()
            self._blobs = {handover_id(path): blob for path, blob in listed.items()} | self._blobs
        return self._blobs.get(name)
