"""The files and lines that commits changed, by libgit2, in this process."""

import os
from collections.abc import Iterable

import pygit2
from pygit2.enums import DiffFind

from handover.git.repository import Repository


def lines_changed(repository: Repository, shas: Iterable[str]) -> tuple[dict[str, tuple[int, int]], int]:
    """Lines added and removed at each path, and the number of commits that libgit2 could not read."""
    # Opened by its objects alone, since libgit2 refuses a repository with reftable or a sparse index.
    store = pygit2.Repository()
    store.set_odb(pygit2.Odb(os.path.join(repository.common_dir, "objects")))
    totals: dict[str, tuple[int, int]] = {}
    unread = 0
    for sha in shas:
        try:
            counts = _counts(store[sha].peel(pygit2.Commit))
        except (KeyError, ValueError, pygit2.GitError):
            unread += 1
            continue
        for path, added, removed in counts:
            before = totals.get(path, (0, 0))
            totals[path] = (before[0] + added, before[1] + removed)
    return totals, unread


def _counts(commit: pygit2.Commit) -> list[tuple[str, int, int]]:
    if len(commit.parent_ids) > 1:  # its lines belong to the commits that it brought in
        return []
    if commit.parent_ids:
        diff = commit.parents[0].tree.diff_to_tree(commit.tree, context_lines=0)
        diff.find_similar(DiffFind.FIND_RENAMES)
    else:
        diff = commit.tree.diff_to_tree(context_lines=0, swap=True)
    return [(os.fsdecode(patch.delta.new_file.raw_path), *patch.line_stats[1:]) for patch in diff if patch]
