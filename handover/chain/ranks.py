"""The rank of every commit behind a checkpoint, in two columns that are stored and loaded at little cost."""

import marshal
from array import array

from handover.chain.commit import Commit


class Ranks:
    def __init__(self, frozen: bytes = b"") -> None:
        ids, ranks = marshal.loads(frozen) if frozen else (b"", b"")
        # The ids stand end to end.
        self._ids: bytes = ids
        self._ranks = array("q", ranks)

    def frozen_with(self, commits: list[Commit]) -> bytes:
        added = [commit for commit in commits if not commit.is_checkpointed]
        ids = self._ids + bytes.fromhex("".join([commit.sha for commit in added]))
        return marshal.dumps((ids, (self._ranks + array("q", [commit.rank for commit in added])).tobytes()))

    def of(self, sha: str) -> int | None:
        place = self._ids.rfind(bytes.fromhex(sha))
        return None if place < 0 else self._ranks[place * 2 // len(sha)]
