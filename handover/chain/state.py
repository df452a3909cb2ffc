"""A revision, the index or the work tree, as the plain values that a ledger is made from."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import Enum
from typing import NamedTuple, Protocol

from handover.base.config import Config
from handover.chain.checkpoint import NO_CHECKPOINT, Checkpoint
from handover.chain.closing import Requests
from handover.chain.commit import Commit
from handover.chain.notes.history import SharedNotes
from handover.document.reading import Document


class SnapshotKind(Enum):
    REVISION = "revision"
    INDEX = "index"
    WORK_TREE = "work tree"


class Documents(Protocol):
    def __getitem__(self, blob: str) -> Document: ...

    def prefetch(self, blobs: Iterable[str]) -> None: ...


class Relations(Protocol):
    """Which commits revert or copy which, wherever in history they are."""

    def reverted_by(self, reverts: list[Commit]) -> dict[str, list[Commit]]: ...

    def named_at(self, frozen: Callable[[], bytes], moments: list[tuple[str, int]]) -> list[list[str]]: ...

    def copies_among(self, groups: list[set[str]]) -> dict[str, set[str]]: ...


class Snapshot(NamedTuple):
    kind: SnapshotKind
    config: Config
    # Oldest first. For the index and the work tree, the last is UNCOMMITTED.
    commits: list[Commit]
    # The blob at each handover's path.
    files: dict[str, str]
    documents: Documents
    relations: Relations
    # Whether a shallow clone hides history that the rules would read.
    is_cut: bool = False
    # Stands for every commit that is not in `commits`.
    checkpoint: Checkpoint = NO_CHECKPOINT
    # None while notes are off.
    notes: SharedNotes | None = None
    # The same state with no checkpoint, for the few questions that one can't answer.
    in_full: "Callable[[], Snapshot] | None" = None

    def requests(self) -> Requests:
        checkpoint, names = self.checkpoint, self.config.default_names
        return Requests(self.commits, checkpoint.tip, checkpoint.requests, checkpoint.advanced, names)

    def without(self, *paths: str) -> "Snapshot":
        """The state before these uncommitted handovers were written."""
        kept = tuple(item for item in self.commits[-1].changed_handovers if item[0] not in paths)
        return self._with_uncommitted(
            kept, {path: blob for path, blob in self.files.items() if path not in paths}
        )

    def with_handover(self, path: str, blob: str) -> "Snapshot":
        """The state once one more is written."""
        return self._with_uncommitted(
            (*self.commits[-1].changed_handovers, (path, blob)), self.files | {path: blob}
        )

    def _with_uncommitted(self, changed: tuple[tuple[str, str], ...], files: dict[str, str]) -> "Snapshot":
        last = replace(self.commits[-1], changed_handovers=changed)
        return self._replace(commits=[*self.commits[:-1], last], files=files)
