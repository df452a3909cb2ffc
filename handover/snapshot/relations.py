"""Asking git which commits revert or copy which. A checkpoint may hide one of the two."""

import re
from collections import defaultdict
from collections.abc import Callable

from handover.chain.commit import Commit
from handover.git import patches, walk
from handover.git.objects import Objects
from handover.git.repository import Repository
from handover.snapshot.reverted import reverted_commits


class GitRelations:
    def __init__(self, repository: Repository, objects: Objects) -> None:
        self._repository, self._objects = repository, objects
        self._reverted: dict[str, list[Commit]] = {}

    def reverted_by(self, reverts: list[Commit]) -> dict[str, list[Commit]]:
        """With all that a reverted merge had brought in."""
        if fresh := [revert for revert in reverts if revert.sha not in self._reverted]:
            ids = reverted_commits(self._repository, self._objects, fresh)
            read = walk.messages_of(self._repository, set().union(*ids.values()))
            by_id = {commit.sha: commit for commit in read}
            for revert, shas in ids.items():
                self._reverted[revert] = [by_id[sha] for sha in shas if sha in by_id]
        return {revert.sha: self._reverted[revert.sha] for revert in reverts}

    def named_at(self, frozen: Callable[[], bytes], moments: list[tuple[str, int]]) -> list[list[str]]:
        """For each key and author's time, the commits of a frozen timeline that have both."""
        from handover.chain.timeline import Timeline

        timeline = Timeline(frozen())
        return [
            [timeline.sha(row) for row in timeline.named.get(key, ()) if timeline.times[row] == time]
            for key, time in moments
        ]

    def copies_among(self, groups: list[set[str]]) -> dict[str, set[str]]:
        """Those of one group share their author's time."""
        shas = set().union(*groups)
        commits = {commit.sha: commit for commit in walk.messages_of(self._repository, shas)}
        ids = patches.patch_ids(self._repository, shas)
        found: dict[str, set[str]] = defaultdict(set)
        for group in groups:
            by_patch = defaultdict(set)
            for commit in map(commits.__getitem__, group):
                if patch := ids.get(commit.sha):
                    by_patch[commit.email, patch].add(commit.sha)
            picks = ({sha, *_picked_from(commits[sha], group, commits)} for sha in group)
            for same in (same for same in (*by_patch.values(), *picks) if len(same) > 1):
                for sha in same:
                    found[sha] |= same - {sha}
        return dict(found)


def _picked_from(pick: Commit, group: set[str], commits: dict[str, Commit]) -> list[str]:
    """The line names an id that a rebase may have changed since."""
    ids = tuple(re.findall(r"\(cherry picked from commit ([0-9a-f]+)\)", pick.message))
    others = [sha for sha in group - {pick.sha} if commits[sha].email == pick.email] if ids else []
    alike = [sha for sha in others if commits[sha].subject == pick.subject]
    return [sha for sha in others if sha.startswith(ids)] or alike or others
