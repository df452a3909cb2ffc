"""The commits of another project that was merged into a folder, as by `git subtree`."""

from collections.abc import Collection

from handover.base.config import CONFIG_FILE
from handover.chain.commit import Commit
from handover.git import files, walk
from handover.git.repository import Repository

# Each line of descent has a bit. These two are for the commits at which a walk stopped.
_OURS, _A_LIBRARYS = 1, 2


def without_libraries(
    repository: Repository, commits: list[Commit], known: Collection[str], *, is_whole: bool
) -> list[Commit]:
    """`commits` come parents first. `known` has the libraries' commits that earlier merges took in.

    Each merge that takes one in is given it as its `library`.
    """
    # A whole history starts with a root of its own.
    if not known and all(commit.parents for commit in commits[is_whole:]):
        return commits
    lines = dict.fromkeys(
        walk.ids(repository, ["--ignore-missing", *known]) if known and commits else (), _A_LIBRARYS
    )
    foreign, last_line = _A_LIBRARYS, _A_LIBRARYS
    for commit in commits:
        if not commit.parents:
            last_line <<= 1
        mask, *merged = [lines.get(parent, _OURS) for parent in commit.parents] or [last_line]
        for parent, other in zip(commit.parents[1:], merged, strict=True):
            if other & ~foreign and not other & mask and _adds_a_project(repository, commit):
                foreign |= other
            if mask & ~foreign and not other & ~foreign:
                commit.library = parent
            mask |= other
        lines[commit.sha] = mask
    return [commit for commit in commits if lines[commit.sha] & ~foreign]


def _adds_a_project(repository: Repository, merge: Commit) -> bool:
    before, after = (files.in_commit(repository, sha) for sha in (merge.parents[0], merge.sha))
    return any(path.endswith(f"/{CONFIG_FILE}") for path in after().keys() - before().keys())
