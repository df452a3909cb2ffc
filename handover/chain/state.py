"""A revision, the index or the work tree, as the plain values that the rules judge."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Protocol

from handover.base.config import Config
from handover.document.reading import Document
from handover.message.reading import Message

# The id of the commit that the index or the work tree would become.
UNCOMMITTED = ""


class Place(Enum):
    REVISION = "revision"
    INDEX = "index"
    WORK_TREE = "work tree"


@dataclass(slots=True, eq=False)
class Commit:
    sha: str
    parents: list[str]
    time: int = 0
    author: str = ""
    email: str = ""
    message: str = ""
    keys: tuple[str, ...] = ()
    # Greater than every ancestor's, and otherwise in the order of time.
    rank: int = 0
    # The blob of its own configuration.
    config: str | None = None
    # Path and blob of each handover that it holds and its parents don't.
    changed_handovers: tuple[tuple[str, str], ...] = ()
    # True for `since`, which stands for the history that is never read.
    is_since: bool = False
    # True for one kept from the cache, whose message is its subject alone.
    is_checkpointed: bool = False

    @property
    def subject(self) -> str:
        return Message(self.message).subject


class Documents(Protocol):
    def __getitem__(self, blob: str) -> Document: ...

    def prefetch(self, blobs: Iterable[str]) -> None: ...


@dataclass(frozen=True)
class Checkpoint:
    """What the rules need to know of one commit's history, in place of that history."""

    tip: str
    rank: int
    # The few that a later handover may yet cover.
    commits: list[Commit]
    # The handovers at `tip`: blobs by path, then paths and links by id.
    files: dict[str, str]
    paths: dict[str, str]
    follows: dict[str, tuple[str, ...]]
    # The ids that only earlier commits held.
    retired: frozenset[str]
    # By key: as in Handovers, and when it last advanced.
    latest_open: dict[str, tuple[str, ...]]
    closings: dict[str, tuple[str, ...]]
    advanced: dict[str, int]
    timeline: bytes


NO_CHECKPOINT = Checkpoint("", 0, [], {}, {}, {}, frozenset(), {}, {}, {}, b"")


@dataclass(frozen=True)
class Snapshot:
    place: Place
    config: Config
    # Oldest first. For the index and the work tree, the last is UNCOMMITTED.
    commits: list[Commit]
    # The blob at each handover's path.
    files: dict[str, str]
    documents: Documents
    # Whether a shallow clone hides history that the rules would read.
    is_cut: bool = False
    # Stands for every commit that is not in `commits`.
    checkpoint: Checkpoint = NO_CHECKPOINT

    def without(self, path: str) -> "Snapshot":
        """The state before an uncommitted handover was written."""
        last = self.commits[-1]
        last = replace(
            last, changed_handovers=tuple(item for item in last.changed_handovers if item[0] != path)
        )
        files = dict(self.files)
        del files[path]
        return replace(self, commits=[*self.commits[:-1], last], files=files)
