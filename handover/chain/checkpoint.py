"""What the ledger needs to know of one commit's history, in place of that history."""

from collections.abc import Callable
from typing import NamedTuple

from handover.chain.closing import CloseRequest
from handover.chain.commit import Commit
from handover.chain.notes.history import NoteStep


class Checkpoint(NamedTuple):
    tip: str
    rank: int
    # The few that a later handover may yet cover, and those that added the heads.
    commits: list[Commit]
    # The handovers at `tip`: blobs by path, and paths by id.
    files: dict[str, str]
    paths: dict[str, str]
    heads: list[str]
    # Their links by id. Loaded only when it is asked for, since most runs need only the heads.
    follows: Callable[[], dict[str, tuple[str, ...]]]
    # The ids that only earlier commits held, or held in other words. To follow one takes the whole history.
    retired: frozenset[str]
    # As in Handovers.
    irregular: list[str]
    latest_open: dict[str, tuple[str, ...]]
    closings: dict[str, tuple[str, ...]]
    folds: frozenset[tuple[str, str]]
    # When each key last advanced.
    advanced: dict[str, int]
    # For the few keys whose last advance was no work: when there last was some.
    idle_since: dict[str, int]
    # A frozen `Ranks` and a frozen `Timeline`. They are most of the size, so each is loaded only when it is
    # asked for: the first by a commit that forked behind the checkpoint, and the second by a story.
    ranks: Callable[[], bytes]
    timeline: Callable[[], bytes]
    note_steps: list[NoteStep]
    requests: dict[str, CloseRequest]
    # The commits of other projects that merges took in.
    libraries: frozenset[str] = frozenset()


NO_CHECKPOINT = Checkpoint(
    "", 0, [], {}, {}, [], dict, frozenset(), [], {}, {}, frozenset(), {}, {}, bytes, bytes, [], {}
)
