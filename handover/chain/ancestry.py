"""Which handovers came after which commits."""

from collections.abc import Iterator
from typing import NamedTuple

from handover.base.config import handover_id
from handover.chain.commit import Commit


class Version(NamedTuple):
    commit: Commit
    path: str
    blob: str


class Ancestry:
    """Each commit that changed a handover has a bit, so that "after" is one AND at any size of history."""

    def __init__(self, commits: list[Commit]) -> None:
        self._marked = [commit for commit in commits if commit.changed_handovers]
        self.bit = {commit.sha: 1 << index for index, commit in enumerate(self._marked)}
        # For each commit, the bits of its descendants and its own.
        self.after: dict[str, int] = {}
        after, bit = self.after, self.bit
        masks = []
        for commit in reversed(commits):
            mask = after.setdefault(commit.sha, 0)
            if commit.changed_handovers:
                mask = after[commit.sha] = mask | bit[commit.sha]
            masks.append(mask)
            for parent in commit.parents:
                if after.setdefault(parent, mask) is not mask:
                    after[parent] |= mask
        # The same, in the order of the commits.
        self.masks = masks[::-1]
        # Every form that each id has had, oldest first.
        self.versions: dict[str, list[Version]] = {}
        for commit in self._marked:
            for path, blob in commit.changed_handovers:
                self.versions.setdefault(handover_id(path), []).append(Version(commit, path, blob))

    def adders(self, name: str) -> list[Commit]:
        """The commits that hold the id when no ancestor did: several, if it was picked and then merged."""
        versions = self.versions.get(name, ())
        if len(versions) == 1:
            return [versions[0].commit]
        found, held = [], 0
        for version in versions:
            if not held & self.bit[version.commit.sha]:
                found.append(version.commit)
                held |= self.after[version.commit.sha]
        return found

    def commits_in(self, mask: int) -> Iterator[Commit]:
        """Newest first."""
        while mask:
            index = mask.bit_length() - 1
            yield self._marked[index]
            mask ^= 1 << index
