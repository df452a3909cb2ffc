"""Whether a branch's commits have landed under other ids: picked, rebased or squashed.

Likeness only chooses what to test. Each answer comes from an exact test.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from handover.branches.commits import BranchCommit
from handover.chain.commit import Commit
from handover.git import patches, walk
from handover.message.rules import OWN_LANE
from handover.snapshot.reader import Reader

# How many commits to try a merge with, for each reason that makes one likely.
_TRIES = 4


class BranchCommits(NamedTuple):
    # Parents first.
    commits: list[BranchCommit]
    # A squash is possible only if the target has changed every file that the branch changes.
    may_be_squashed: bool


def forks_of(commits: list[BranchCommit]) -> set[str]:
    """The commits of the default branch that these rest on."""
    return {parent for commit in commits for parent in commit.parents}.difference(c.sha for c in commits)


def changed_files(commits: list[BranchCommit], changes: walk.FileChanges) -> dict[str, str | None]:
    """Each with the blob that it had before. Without any that the commits put back as it was."""
    first: dict[str, str | None] = {}
    last: dict[str, str | None] = {}
    for commit in commits:
        for path, blob, before in changes.get(commit.sha, ()):
            first.setdefault(path, before[0] if before else None)
            last[path] = blob
    return {path: first[path] for path, blob in last.items() if blob != first[path]}


class Target:
    """Commits that may hold copies of a branch's work. They come newest first, and lead to `tips`."""

    def __init__(
        self, reader: Reader, tips: list[str], commits: list[Commit], changes: walk.FileChanges
    ) -> None:
        self._reader, self._tips, self._changes = reader, tips, changes
        self._commits = {commit.sha: commit for commit in commits}
        self._index = {commit.sha: number for number, commit in enumerate(commits)}
        self._by_path: dict[str, list[str]] = defaultdict(list)
        self._by_paths: dict[frozenset[str], list[str]] = defaultdict(list)
        self._by_version: dict[tuple[str, str | None], str] = {}
        self._by_authorship = {_authorship(commit): commit.sha for commit in commits}
        for commit in commits:
            for path, blob, _ in changes.get(commit.sha, ()):
                self._by_path[path].append(commit.sha)
                self._by_version[path, blob] = commit.sha
            self._by_paths[_paths(changes, commit.sha)].append(commit.sha)
        self.paths = set(self._by_path)
        self.times = {commit.time for commit in commits}

    def landings(self, branches: list[BranchCommits], changes: walk.FileChanges) -> dict[str, str]:
        """Each commit that has landed, with the commit that brought it. `changes` are the branches' own."""
        found = self._copies([branch.commits for branch in branches], changes)
        # The commits that have landed with all that is below them.
        with_ancestors: dict[str, str] = {}
        pairs: dict[tuple[str, str], None] = {}
        for branch in branches:
            with_ancestors.update(self._landed_by_handover(branch.commits))
            if any(commit.sha not in found for commit in branch.commits):
                pairs.update(dict.fromkeys(self._merges_to_try(branch, changes)))
        noops = patches.noop_merges(self._reader.repository, self._reader.objects, list(pairs))
        for landing, sha in pairs:
            if (landing, sha) in noops:
                with_ancestors.setdefault(sha, landing)
        for branch in branches:
            for commit in reversed(branch.commits):
                if commit.sha in with_ancestors:
                    found.setdefault(commit.sha, with_ancestors[commit.sha])
                    for parent in commit.parents:
                        with_ancestors.setdefault(parent, with_ancestors[commit.sha])
        return found

    def _fork_index(self, commits: list[BranchCommit]) -> int:
        """Only commits that are newer than the fork point can be copies of the branch."""
        return max(
            (self._index.get(sha, len(self._index)) for sha in forks_of(commits)), default=len(self._index)
        )

    def _copies(self, branches: list[list[BranchCommit]], changes: walk.FileChanges) -> dict[str, str]:
        own = {commit.sha for commits in branches for commit in commits if commit.sha in changes}
        shared = {paths for sha in own if (paths := _paths(changes, sha)) in self._by_paths}
        theirs = [sha for paths in shared for sha in self._by_paths[paths]]
        ids = patches.patch_ids(
            self._reader.repository, {*theirs, *(sha for sha in own if _paths(changes, sha) in shared)}
        )
        # Where the files are absent, as in a partial clone, the blobs' ids can still show a copy.
        by_patch = {ids.get(sha) or str(self._changes[sha]): sha for sha in reversed(theirs)}
        found = {}
        for commits in branches:
            fork = self._fork_index(commits)
            for commit in commits:
                if commit.sha in changes:
                    copy = by_patch.get(ids.get(commit.sha) or str(changes[commit.sha]))
                else:  # an empty commit has no patch to go by
                    copy = self._by_authorship.get(_authorship(commit))
                if copy and self._index[copy] < fork:
                    found[commit.sha] = copy
        return found

    def _landed_by_handover(self, commits: list[BranchCommit]) -> Iterator[tuple[str, str]]:
        """Only those that the branch wrote, and not those that it took from the default one."""
        own = {None, *(commit.sha for commit in commits)}
        for commit in commits:
            # A rebased commit of `new` names an old base. It is the branch's own, unless the target has it.
            is_moved = (
                commit.subject.startswith(f"{OWN_LANE}: ") and _authorship(commit) not in self._by_authorship
            )
            for path in self.paths.intersection(commit.added):
                if commit.added[path] in own or is_moved:
                    yield commit.sha, self._by_path[path][-1]

    def _merges_to_try(self, branch: BranchCommits, changes: walk.FileChanges) -> list[tuple[str, str]]:
        """Each is a commit here and one of the branch's, the likeliest first."""
        commits, tip = branch.commits, branch.commits[-1]
        # A branch may go on after its squash, which then has the files as an earlier commit left them.
        alike = dict.fromkeys(
            (self._by_version[path, blob], commit.sha)
            for commit in reversed(commits)
            for path, blob, _ in changes.get(commit.sha, ())
            if blob and (path, blob) in self._by_version
        )
        pairs = list(alike)[: 2 * _TRIES]
        if branch.may_be_squashed:
            likely = self._likely_squashes(commits, set(changed_files(commits, changes)))
            pairs += [(sha, tip.sha) for sha in (*likely, *self._tips)]
        if not pairs:
            return []
        # Merging a branch that has undone its own work changes nothing either.
        tree_of = self._reader.objects.tree_of
        unchanged = set(map(tree_of, forks_of(commits)))
        return [(landing, sha) for landing, sha in pairs if tree_of(sha) not in unchanged]

    def _likely_squashes(self, commits: list[BranchCommit], paths: set[str]) -> list[str]:
        fork, keys = self._fork_index(commits), {key for commit in commits for key in commit.keys}
        overlap = Counter(sha for path in paths & self.paths for sha in self._by_path[path])

        def unlikeness(sha: str) -> tuple[int, bool, int]:
            commit = self._commits[sha]
            return -overlap[sha], keys.isdisjoint(commit.keys), abs(commit.time - commits[-1].time)

        return sorted((sha for sha in overlap if self._index[sha] < fork), key=unlikeness)[:_TRIES]


def _paths(changes: walk.FileChanges, sha: str) -> frozenset[str]:
    return frozenset(path for path, *_ in changes.get(sha, ()))


def _authorship(commit: Commit | BranchCommit) -> tuple[object, ...]:
    return commit.time, commit.email, commit.subject, commit.keys
