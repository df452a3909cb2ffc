"""What only git can tell of how commits bear on each other, since a checkpoint may hide the other one."""

import re
from collections import defaultdict
from collections.abc import Callable

from handover.chain.commit import Commit
from handover.git import patches, walk
from handover.git.objects import Objects
from handover.git.repository import Repository
from handover.message.forge_shapes import reverted_ids
from handover.message.reading import without_request_number


class Kin:
    def __init__(self, repository: Repository, objects: Objects) -> None:
        self._repository, self._objects = repository, objects
        self._reverted: dict[str, list[Commit]] = {}

    def reverted_by(self, reverts: list[Commit]) -> dict[str, list[Commit]]:
        """With all that a reverted merge had brought in."""
        named = {
            revert: list(filter(None, map(self._objects.commit, reverted_ids(revert.message))))
            for revert in reverts
            if revert.sha not in self._reverted
        }
        read = walk.messages_of(self._repository, {sha for shas in named.values() for sha in shas})
        by_id = {commit.sha: commit for commit in read}
        for revert, shas in named.items():
            targets = [by_id[sha] for sha in shas] or self._by_subject(revert)
            self._reverted[revert.sha] = [commit for target in targets for commit in self._brought_by(target)]
        return {revert.sha: self._reverted[revert.sha] for revert in reverts}

    def _by_subject(self, revert: Commit) -> list[Commit]:
        """A rebase or a squash changes the id, and a squash to the title drops it."""
        quoted = re.fullmatch(r'(Revert|Reapply) "(.+)"', without_request_number(revert.subject))
        if not (quoted and revert.parents):
            return []
        subject = without_request_number(quoted[2]) if quoted[1] == "Revert" else f'Revert "{quoted[2]}"'
        line = re.sub(r"[][\\.*+?^$(){}|]", r"\\\g<0>", subject)
        grep = ("-1", "--extended-regexp", rf"--grep=^{line}( \([#!][0-9]+\))?$", "--ignore-missing")
        return walk.messages(self._repository, [*grep, *revert.parents])

    def _brought_by(self, commit: Commit) -> list[Commit]:
        is_merge = len(commit.parents) > 1
        return (
            walk.messages(self._repository, [commit.sha, f"^{commit.parents[0]}"]) if is_merge else [commit]
        )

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
