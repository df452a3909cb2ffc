"""A commit, as far as the chain cares."""

from dataclasses import dataclass

from handover.chain.notes.history import NoteChanges
from handover.message.reading import Message

# The id of the commit that the index or the work tree would become.
UNCOMMITTED = ""


@dataclass(slots=True, eq=False, repr=False)
class Commit:
    """One is made for each commit that is read, and compared only by identity."""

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
    # None unless it changed the shared notes.
    note_changes: NoteChanges | None = None
    # For a merge, the parent that is another project's commit.
    library: str | None = None
    # True for `since`, which stands for the history that is never read.
    is_since: bool = False
    # True for one that a checkpoint keeps, whose message is cut after its first paragraph.
    is_checkpointed: bool = False

    def summary_for(self, key: str) -> str:
        return Message(self.message).part_for(key).summary()

    def subject_for(self, key: str) -> str:
        return Message(self.message).part_for(key).subject

    def reason_to_close(self, key: str) -> str:
        return Message(self.message).part_for(key, closing=True).subject

    @property
    def subject(self) -> str:
        return Message(self.message).subject
