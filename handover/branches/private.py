"""A private project has one chain for all branches, so only the code's worktrees set places apart."""

from functools import cached_property

from handover.branches.clone import Branches
from handover.chain.ledger import Ledger
from handover.git import refs
from handover.git.own_repository import BRANCH
from handover.git.repository import Worktree, worktrees_of
from handover.snapshot.reader import Reader


class OneChain(Branches):
    """Worktrees and branches' names are the code's, and commits are the records'."""

    def __init__(self, reader: Reader, ledger: Ledger) -> None:
        super().__init__(reader, ledger, lambda: [refs.Branch(BRANCH, BRANCH, tip) for tip in reader.parents])
        self._repository = reader.code.repository

    @cached_property
    def local(self) -> dict[str, str]:
        return {one.name: one.tip for one in refs.branches(self._repository)() if one.is_local}

    @cached_property
    def default(self) -> str:
        return BRANCH

    @cached_property
    def worktrees(self) -> list[Worktree]:
        clones = self._reader.project.clones
        if not (clones[1:] or self._repository.has_other_worktrees):
            return []
        return [tree for clone in clones for tree in worktrees_of(clone)]

    @cached_property
    def _own_tips(self) -> list[str]:
        return self._reader.parents

    @cached_property
    def _other_tips(self) -> set[str]:
        return set()

    def work_on(self, key: str) -> list[str]:
        """No commit names a thread, so a change stays with its worktree."""
        return []
