"""What each tip has that the default branch lacks. It is cached, and brought up to date as that moves."""

import marshal
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from handover.base.errors import CannotJudge
from handover.branches.commits import BranchCommit, CommitReader, ThreadWork, work_by_thread
from handover.branches.landing import BranchCommits, Target, changed_files, forks_of
from handover.chain.handovers import Handovers
from handover.git import files, walk
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader

_CACHE, _CACHE_FOR_HEAD = "branches", "landed-in-head"
# With more paths than this, git is quicker to list every changed file than to match each.
_MOST_PATHS = 100
# In seconds, how far two machines' clocks are allowed to differ.
_CLOCK_SKEW = 7 * 86400


class Unmerged(NamedTuple):
    """Most runs need only `plain_work`, so the commits are kept packed."""

    # The fields of each ThreadWork that has not landed.
    plain_work: list[tuple[Any, ...]]
    # When the tip was committed.
    time: int
    # Its commits, and those of the default branch that they rest on.
    shas: tuple[str, ...]
    forks: tuple[str, ...]
    # The id and blob of each handover that it wrote or edited.
    handovers: tuple[tuple[str, str], ...]
    packed: bytes
    # Each of its commits that has landed under another id, with the commit that brought it.
    landed: dict[str, str]
    # For each key whose last commit is one of those: that commit, and whether its request to close stands.
    last_trailers: tuple[tuple[str, str, bool], ...]
    # Its files, and the times of its empty commits: only a commit that shares one can land it.
    # None until it has been tested for a landing.
    paths_and_times: tuple[str | int, ...] | None = None
    # The files that it changes, and that the default branch has not touched since.
    untouched: tuple[str, ...] = ()

    @property
    def work(self) -> Iterator[ThreadWork]:
        return map(ThreadWork._make, self.plain_work)

    @property
    def commits(self) -> list[BranchCommit]:
        """Parents first."""
        return list(map(BranchCommit._make, marshal.loads(self.packed)))

    @property
    def has_landed(self) -> bool:
        return len(self.landed) == len(self.shas)

    def with_landings(self, landings: dict[str, str]) -> "Unmerged":
        fresh = {sha: landings[sha] for sha in self.shas if sha in landings and sha not in self.landed}
        if not fresh:
            return self
        landed, commits = self.landed | fresh, self.commits
        return self._replace(
            plain_work=_plain_work(commits, landed),
            landed=landed,
            last_trailers=_last_trailers(commits, landed),
        )


def _plain_work(commits: list[BranchCommit], landed: dict[str, str]) -> list[tuple[Any, ...]]:
    return [tuple(work) for work in work_by_thread([one for one in commits if one.sha not in landed])]


def _last_trailers(commits: list[BranchCommit], landed: dict[str, str]) -> tuple[tuple[str, str, bool], ...]:
    reverted = tuple(sha for commit in commits for sha in commit.reverts)
    return tuple(
        (work.key, work.shas[-1], work.is_closing and not work.shas[-1].startswith(reverted))
        for work in work_by_thread([commit for commit in commits if commit.sha in landed])
        if work.subject
    )


class UnmergedTips:
    """`bases` are the tips of the default branch, here and on any remote."""

    def __init__(self, reader: Reader, here: Handovers, bases: list[str]) -> None:
        self._reader, self._repository, self._here, self._bases = reader, reader.repository, here, bases
        self._cache_key = (reader.config.directory, reader.config.since, self._repository.shallow_boundary)
        stored = values.load(self._repository.common_dir, _CACHE)
        cache_key, old_bases, known = stored if isinstance(stored, tuple) else (None, [], {})
        is_usable = cache_key == self._cache_key and (
            old_bases == bases or all(map(reader.objects.commit, old_bases))
        )
        self._known = {tip: Unmerged._make(row) for tip, row in known.items()} if is_usable else {}
        self.by_tip: dict[str, Unmerged] = {}
        # Why each tip that is missing from those could not be read.
        self.unreadable: dict[str, str] = {}
        self._is_changed = old_bases != bases
        # Of the tips that must be read again.
        self._earlier_landings: dict[str, str] = {}
        if self._known and old_bases != bases:
            self._follow(old_bases)

    def read(self, tips: Iterable[str]) -> None:
        unread = []
        for tip in tips:
            if tip in self._known:
                self.by_tip[tip] = self._known.pop(tip)
            elif tip not in self.by_tip:
                unread.append(tip)
        if unread:
            self._read(unread)

    def _read(self, tips: list[str]) -> None:
        # A branch that has moved mostly builds on its last tip, and history behind that need not be walked.
        former = {tip: one for tip, one in self._known.items() if self._reader.objects.commit(tip)}
        older = [commit for one in former.values() for commit in one.commits]
        try:
            reader = CommitReader(self._reader, self._here, tips, [*self._bases, *former], older)
        except CannotJudge as error:
            if len(tips) == 1:
                self.unreadable[tips[0]] = error.message
            else:
                self._read(tips[: len(tips) // 2])
                self._read(tips[len(tips) // 2 :])
            return
        landings = self._earlier_landings | {
            sha: landing
            for one in (*self._known.values(), *self.by_tip.values())
            for sha, landing in one.landed.items()
        }
        for tip in tips:
            try:
                self._add(tip, reader.commits_of(tip), landings)
            except CannotJudge as error:
                self.unreadable[tip] = error.message
        with_commits = (tip for tip in tips if tip in self.by_tip and self.by_tip[tip].shas)
        for tip, time in walk.commit_times(self._repository, with_commits).items():
            self.by_tip[tip] = self.by_tip[tip]._replace(time=time)

    def _add(self, tip: str, commits: list[BranchCommit], landings: dict[str, str]) -> None:
        if not (commits or self._reader.objects.commit(tip)):
            raise CannotJudge(f"git cannot read commit {tip[:7]}", "git fsck")
        landed = {commit.sha: landings[commit.sha] for commit in commits if commit.sha in landings}
        self.by_tip[tip] = Unmerged(
            _plain_work(commits, landed),
            0,
            tuple(commit.sha for commit in commits),
            tuple(forks_of(commits)) if commits else (tip,),
            tuple(version for commit in commits for version in commit.handovers),
            marshal.dumps([tuple(commit) for commit in commits]),
            landed,
            _last_trailers(commits, landed),
        )
        self._is_changed = True

    def test(self, matters: Callable[[str, Unmerged], bool]) -> None:
        """Finds what has landed of each tip that matters, which is the costly part."""
        untested = ((tip, one) for tip, one in self.by_tip.items() if one.paths_and_times is None)
        if tips := [tip for tip, one in untested if not one.has_landed and matters(tip, one)]:
            self._test_each_apart(tips)
        if self._is_changed or self._known:
            plain = {tip: tuple(one) for tip, one in self.by_tip.items()}
            values.save(self._repository.common_dir, _CACHE, (self._cache_key, self._bases, plain))
            self._is_changed, self._known = False, {}

    def _test_each_apart(self, tips: list[str]) -> None:
        try:
            self._test(tips)
        except CannotJudge as error:
            if len(tips) == 1:
                self.unreadable[tips[0]] = error.message
            else:
                self._test_each_apart(tips[: len(tips) // 2])
                self._test_each_apart(tips[len(tips) // 2 :])

    def _test(self, tips: list[str]) -> None:
        repository, by_tip = self._repository, self.by_tip
        changes = walk.changes_of(repository, {sha for tip in tips for sha in by_tip[tip].shas})
        paths = {path for changed in changes.values() for path, *_ in changed}
        forks = walk.commit_times(repository, {sha for tip in tips for sha in by_tip[tip].forks})
        oldest = [f"^{min(forks, key=forks.__getitem__)}"] if forks else []
        # A copy or a squash is committed after its original was written, so older history is not searched.
        since = min(commit.time for tip in tips for commit in by_tip[tip].commits) - _CLOCK_SKEW
        named = sorted(paths) if len(paths) <= _MOST_PATHS else []
        listings = [files.in_commit(repository, base, *named) for base in self._bases if paths]
        target, trees = self._target(self._bases, oldest, named, since), [wait() for wait in listings]
        for tip in tips:
            commits = by_tip[tip].commits
            own = {path for commit in commits for path, *_ in changes.get(commit.sha, ())}
            times = {commit.time for commit in commits if commit.sha not in changes}
            before = changed_files(commits, changes)
            untouched = tuple(
                path for path, blob in before.items() if all(tree.get(path) == blob for tree in trees)
            )
            by_tip[tip] = by_tip[tip]._replace(paths_and_times=(*own, *times), untouched=untouched)
        self._land(by_tip, tips, target, changes)
        self._is_changed = True

    def landings_in(self, head: str) -> dict[str, str]:
        """Each commit of the tested tips that this one has, itself or under another id."""
        own = self.by_tip[head]
        found = {sha: sha for sha in own.shas}
        others = {
            tip: one.with_landings(found)
            for tip, one in self.by_tip.items()
            if one.paths_and_times is not None and tip not in found
        }
        if not (found and others):
            return found
        cache_key, stored = (
            (head, self._bases, list(others)),
            values.load(self._repository.git_dir, _CACHE_FOR_HEAD),
        )
        if not (isinstance(stored, tuple) and stored[0] == cache_key):
            self._land(others, list(others), self._target([head], [f"^{sha}" for sha in self._bases], []))
            landings = (item for one in others.values() for item in one.landed.items())
            stored = cache_key, {sha: landing for sha, landing in landings if landing in found}
            values.save(self._repository.git_dir, _CACHE_FOR_HEAD, stored)
        return dict(stored[1]) | found

    def _follow(self, old_bases: list[str]) -> None:
        """Forgets each tip that the default branch has merged or lost a part of, and tests the rest again."""
        exclusions = [f"^{sha}" for sha in old_bases]
        arrived, changes = walk.of_many(self._repository, [*self._bases, *exclusions], [])
        new = {commit.sha for commit in arrived}
        reached = {parent for commit in arrived for parent in commit.parents}.union(self._bases)
        gone: set[str] = set()
        if not reached.issuperset(old_bases):
            gone.update(walk.ids(self._repository, [*old_bases, *(f"^{sha}" for sha in self._bases)]))
        for tip, one in list(self._known.items()):
            if not new.isdisjoint(one.shas) or (
                gone and gone.intersection([*one.forks, *one.landed.values()])
            ):
                del self._known[tip]
                self._earlier_landings.update(item for item in one.landed.items() if item[1] not in gone)
        self._land(self._known, list(self._known), Target(self._reader, self._bases, arrived, changes))

    def _target(self, tips: list[str], exclusions: list[str], paths: list[str], after: int = 0) -> Target:
        since = [f"^{self._reader.config.since}"] if self._reader.config.since else []
        commits, changes = walk.of_many(self._repository, [*tips, *exclusions, *since], paths, after=after)
        return Target(self._reader, tips, commits, changes)

    def _land(
        self,
        by_tip: dict[str, Unmerged],
        tips: list[str],
        target: Target,
        changes: walk.FileChanges | None = None,
    ) -> None:
        paths_and_times = target.paths | target.times

        def may_land(one: Unmerged) -> bool:
            is_first_test = changes is not None
            return not paths_and_times.isdisjoint(one.paths_and_times or ()) or (
                is_first_test and not one.untouched
            )

        tips = [tip for tip in tips if may_land(by_tip[tip]) and not by_tip[tip].has_landed]
        if not tips:
            return
        for tip in tips:
            untouched = tuple(path for path in by_tip[tip].untouched if path not in target.paths)
            by_tip[tip] = by_tip[tip]._replace(untouched=untouched)
        if changes is None:
            shas = {sha for tip in tips for sha in by_tip[tip].shas}
            changes = walk.changes_of(self._repository, shas)
        branches = [BranchCommits(by_tip[tip].commits, not by_tip[tip].untouched) for tip in tips]
        if landings := target.landings(branches, changes):
            by_tip.update({tip: one.with_landings(landings) for tip, one in by_tip.items()})
