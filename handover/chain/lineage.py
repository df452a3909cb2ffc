"""Which commits came before, and which after, each of a few marked ones."""

from collections.abc import Iterable

from handover.chain.commit import Commit


class Lineage:
    """Each marked commit has a bit, so that two passes answer for all of them.

    `commits` come parents first, after `base`. A marked commit that is not among them is behind `base`.
    """

    def __init__(self, commits: list[Commit], marked: Iterable[str], base: str) -> None:
        self._bit = bit = {sha: 1 << index for index, sha in enumerate(set(marked))}
        self._before = before = dict(bit)
        for commit in reversed(commits):
            if mask := before.get(commit.sha):
                for parent in commit.parents:
                    before[parent] = before.get(parent, 0) | mask
        older = bit.keys() - {commit.sha for commit in commits}
        self._after = after = {base: sum(bit[sha] for sha in older)}
        for commit in commits:
            mask = bit.get(commit.sha, 0)
            for parent in commit.parents:
                mask |= after.get(parent, 0)
            after[commit.sha] = mask

    def is_before(self, sha: str, marked: str) -> bool:
        """Whether the commit is the marked one, or an ancestor of it."""
        return bool(self._before.get(sha, 0) & self._bit[marked])

    def is_after(self, sha: str, marked: str) -> bool:
        """Whether the commit is the marked one, or a descendant of it."""
        return bool(self._after.get(sha, 0) & self._bit[marked])
