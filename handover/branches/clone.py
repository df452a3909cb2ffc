"""The branches and worktrees of one clone, and which of them hold a commit."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from handover.base.errors import CannotJudge
from handover.base.findings import WARNING, Finding
from handover.chain.activity import DAY
from handover.chain.ledger import Ledger
from handover.git import refs, work_tree
from handover.git.layout import git_dir_of
from handover.git.repository import Worktree
from handover.snapshot.reader import Reader
from handover.snapshot.squash import squashed_commits

if TYPE_CHECKING:  # which a lone branch need not load
    from handover.branches.ahead import Ahead
    from handover.branches.unmerged import Unmerged, UnmergedTips

# How many of the wanted commits are read first.
_NEWEST = 20


class Branches:
    """`listing` waits for git to list them. `wanted` has any other commits to be asked about, newest first.

    Of a stale branch on a remote, nothing is tested for a landing unless `stale_keys`, for keys that are
    unknown here, or `stale_work`, for any.
    """

    def __init__(
        self,
        reader: Reader,
        ledger: Ledger,
        listing: Callable[[], list[refs.Branch]],
        wanted: Iterable[str] = (),
        *,
        stale_keys: bool = False,
        stale_work: bool = False,
    ) -> None:
        self._reader, self._repository, self._ledger = reader, reader.repository, ledger
        self._listing, self._wanted, self.stale_keys = listing, dict.fromkeys(wanted), stale_keys
        self.stale_work = stale_work
        self._stale_before = int(time.time()) - reader.config.stale_after_days * DAY
        self._recent = {commit.sha for commit in ledger.snapshot.commits}
        self._ancestors: dict[tuple[str, str], bool] = {}
        self._problems: dict[str, str] = {}
        reader.default_branch.listing = lambda: self.listed

    @cached_property
    def listed(self) -> list[refs.Branch]:
        try:
            return self._listing()
        except CannotJudge as error:
            self._problems["the other branches"] = error.message
            return []

    @cached_property
    def local(self) -> dict[str, str]:
        return {one.name: one.tip for one in self.listed if one.is_local}

    @cached_property
    def default(self) -> str:
        return self._reader.default_branch.name

    @cached_property
    def default_tips(self) -> list[str]:
        """The tips of the default branch, here and on any remote."""
        return sorted({tip for name, _, tip in self.listed if name == self.default}) or self._reader.parents

    @cached_property
    def others(self) -> list[refs.Branch]:
        """All but the default one, and those on a remote that are outside the chain."""
        default, config = self.default, self._reader.config
        others = [branch for branch in self.listed if branch.name != default]
        if not config.unchained_branches:
            return others
        return [one for one in others if one.is_local or not config.is_unchained(one.name)]

    @cached_property
    def chained(self) -> list[refs.Branch]:
        config = self._reader.config
        return (
            [one for one in self.others if not config.is_unchained(one.name)]
            if config.unchained_branches
            else self.others
        )

    @cached_property
    def worktrees(self) -> list[Worktree]:
        """All that git lists, if there is more than one."""
        listed = self._repository.worktrees() if self._repository.has_other_worktrees else []
        return [tree if tree.branch else self._as_before_any_rebase(tree) for tree in listed]

    def _as_before_any_rebase(self, tree: Worktree) -> Worktree:
        """Or bisect. Either detaches HEAD for a while."""
        branch, sha = work_tree.start_of_rebase_or_bisect(git_dir_of(tree.path))
        return Worktree(tree.path, self.local.get(branch or "") or sha or tree.head, branch)

    @cached_property
    def _interrupted(self) -> tuple[str | None, str | None]:
        """The branch and the commit that a rebase or a bisect began on."""
        branch, sha = work_tree.start_of_rebase_or_bisect(self._repository.git_dir)
        return branch, self.local.get(branch, sha) if branch else sha

    @property
    def checked_out(self) -> str | None:
        return self._interrupted[0] or self._repository.branch

    @cached_property
    def _own_tips(self) -> list[str]:
        return [*self._reader.parents, *filter(None, self._interrupted[1:])]

    @cached_property
    def _other_tips(self) -> set[str]:
        tips = {branch.tip for branch in self.others}
        tips.update(tree.head for tree in self.worktrees if tree.head and tree.exists)
        return tips.difference(self._reader.parents, self.default_tips)

    @property
    def is_alone(self) -> bool:
        """Whether no other branch or worktree can have anything that the default branch lacks."""
        return not self._other_tips

    @cached_property
    def _tips(self) -> UnmergedTips:
        from handover.branches.unmerged import UnmergedTips

        tips = UnmergedTips(self._reader, self._ledger.handovers, self.default_tips)
        tips.read(
            {*self._other_tips, *self._own_tips}.difference(self.default_tips) if self.default_tips else ()
        )
        covered = {sha for one in tips.by_tip.values() for sha in one.shas} if self._wanted else set()
        unread = [sha for sha in self._wanted if sha not in covered and sha not in self._recent]
        # The newest of a deleted branch stands for those below it.
        for some in (unread[:_NEWEST], unread[_NEWEST:]):
            tips.read(fresh := [sha for sha in some if sha not in covered])
            covered.update(sha for tip in fresh if tip in tips.by_tip for sha in tips.by_tip[tip].shas)
        local, known = {*self.local.values(), *(tree.head for tree in self.worktrees)}, self._ledger.known

        def matters(tip: str, one: Unmerged) -> bool:
            if tip in self._reader.parents:
                return False
            if not self._wanted.keys().isdisjoint(one.shas):
                return True
            if tip in local or self.stale_work or not self.is_stale(one.time):
                return bool(one.plain_work)
            return self.stale_keys and any(work.key not in known for work in one.work)

        tips.test(matters)
        names = {tip: shown for _, shown, tip in self.listed} if tips.unreadable else {}
        self._problems |= {names[tip]: cause for tip, cause in tips.unreadable.items() if tip in names}
        return tips

    @property
    def by_tip(self) -> dict[str, Unmerged]:
        return self._tips.by_tip

    @property
    def warnings(self) -> list[Finding]:
        mend = "git fetch || git fsck  # then restore what that names"
        return [
            Finding(
                "unread-branch", f"the work on {name} may be shown wrongly: {cause}", mend, severity=WARNING
            )
            for name, cause in self._problems.items()
        ]

    def is_stale(self, seconds: int) -> bool:
        return seconds <= self._stale_before

    @cached_property
    def _landings(self) -> dict[str, str | None]:
        """For each commit that the default branch lacks, the one that brought it there under another id."""
        found: dict[str, str | None] = {sha: None for one in self.by_tip.values() for sha in one.shas}
        for one in self.by_tip.values():
            found.update(one.landed)
        return found | dict.fromkeys(self._tips.unreadable.keys() - found.keys())

    @cached_property
    def landed_in_head(self) -> dict[str, str]:
        """For each of those commits that HEAD has, itself or the one that brought it."""
        found: dict[str, str] = {}
        for tip in self.by_tip.keys() & self._own_tips:
            try:
                found |= self._tips.landings_in(tip)
            except CannotJudge as error:
                self._problems["the other branches"] = error.message
        return found

    def in_default(self, sha: str) -> str | None:
        """The commit of the default branch that holds this one: itself, a copy or a squash."""
        if sha in self._recent and set(self._reader.parents) <= set(self.default_tips):
            return sha
        return self._landings.get(sha, sha if sha in self._recent or sha in self.by_tip else None)

    def in_head(self, sha: str) -> str | None:
        """The commit by which HEAD has it, counting any merge or squash that is in progress."""
        if sha in self._recent or sha in self._being_squashed:
            return sha
        if sha in self.landed_in_head:
            return self.landed_in_head[sha]
        landing = self.in_default(sha)
        is_here = landing and (
            landing in self._recent or any(self._is_ancestor(landing, tip) for tip in self._own_tips)
        )
        return landing if is_here else None

    @cached_property
    def _being_squashed(self) -> set[str]:
        return squashed_commits(self._repository.git_dir)

    def holds(self, tip: str, sha: str) -> bool:
        if tip in self.by_tip and sha in self.by_tip[tip].shas:
            return True
        landing = self.in_default(sha)
        return bool(landing and self._is_ancestor(landing, tip))

    def holders(self, sha: str) -> Iterator[refs.Branch]:
        """The branches that have the commit, where the default one doesn't."""
        by_tip = self.by_tip
        return (one for one in self.others if one.tip in by_tip and sha in by_tip[one.tip].shas)

    def kept_tips(self) -> set[str]:
        """Those that a branch or a worktree is at, and that have been read."""
        if self.is_alone and set(self._own_tips) <= set(self._reader.parents) & set(self.default_tips):
            return set()
        return self.by_tip.keys() & {*self._other_tips, *self._own_tips}

    def is_kept(self, sha: str) -> bool:
        """Whether any of those has the commit."""
        return sha in self._kept

    @cached_property
    def _kept(self) -> set[str]:
        return {sha for tip in self.kept_tips() for sha in self.by_tip[tip].shas}

    def _is_ancestor(self, sha: str, tip: str) -> bool:
        if (sha, tip) not in self._ancestors:
            is_all_of_default = self.default_tips == [tip]
            self._ancestors[sha, tip] = is_all_of_default or self._repository.is_ancestor(sha, tip)
        return self._ancestors[sha, tip]

    @cached_property
    def ahead(self) -> dict[str, Ahead]:
        """By each tip of the default branch that HEAD is not at."""
        parents = self._reader.parents
        tips = [tip for tip in self.default_tips if tip not in parents and tip not in self._recent]
        if not (tips and parents):
            return {}
        from handover.branches.ahead import ahead_of_head

        # A new commit here changes nothing, so the answer is kept by where this branch forked.
        rows = {} if set(parents) <= set(self.default_tips) else self.by_tip
        forks = sorted({sha for tip in parents for sha in (rows[tip].forks if tip in rows else [tip])})
        try:
            return ahead_of_head(self._reader, self._ledger.handovers, tips, forks)
        except CannotJudge as error:
            self._problems[self.default] = error.message
            return {}

    def names_of(self, branch: str | None) -> list[str]:
        """Its name, and each that it has been given since."""
        names = [branch] if branch else []
        while names and names[-1] not in self.local and self._renames.get(names[-1]) not in (None, *names):
            names.append(self._renames[names[-1]])
        return names

    @cached_property
    def _renames(self) -> dict[str, str]:
        return refs.renames(self._repository)

    def work_on(self, key: str) -> list[str]:
        """The commits of this branch that name the key or change its entry, oldest first.

        On the default branch, the newest stands for them all.
        """
        ledger, parents = self._ledger, self._reader.parents
        if self.checked_out == self.default:
            commits = [commit for commit in ledger.snapshot.commits if key in commit.keys]
            commits += [
                step.adder
                for step in ledger.handovers.recent_steps
                if any(entry.key == key for _, entry in step.changes)
            ]
            return [commit.sha for commit in sorted(commits, key=lambda one: one.rank) if commit.sha][-1:]
        own = [self.by_tip[tip] for tip in parents if tip not in self.default_tips and tip in self.by_tip]
        return [sha for one in own for work in one.work if work.key == key for sha in work.shas]
