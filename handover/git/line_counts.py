"""The files and lines that commits changed, by libgit2, in this process."""

import os
from collections.abc import Iterable, Iterator
from typing import TypeVar

import pygit2

from handover.git.repository import Repository
from handover.system import portable
from handover.system.progress import progress

_Kind = TypeVar("_Kind")


@progress("counting lines")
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
    changed = list(_differences(commit.parents[0].tree if commit.parent_ids else None, commit.tree, ""))
    gone = {old.id for _, old, new in changed if old is not None and new is None}
    renamed = gone & {new.id for _, old, new in changed if new is not None and old is None}
    counts = []
    for path, old, new in changed:
        if old is None and new is not None and new.id in renamed:
            counts.append((path, 0, 0))
        elif new is not None or (old is not None and old.id not in renamed):
            counts.append((path, *pygit2.Patch.create_from(old, new, context_lines=0).line_stats[1:]))
    return counts


def _differences(
    old: pygit2.Tree | None, new: pygit2.Tree | None, folder: str
) -> Iterator[tuple[str, pygit2.Blob | None, pygit2.Blob | None]]:
    """libgit2's own diff visits every file, even in folders that are the same."""
    before, after = ({entry.raw_name or b"": entry for entry in tree or ()} for tree in (old, new))
    for name in before.keys() | after.keys():
        one, other = before.get(name), after.get(name)
        if one is not None and other is not None and one.id == other.id:
            continue
        path = folder + portable.decoded(name)
        yield from _differences(_as(pygit2.Tree, one), _as(pygit2.Tree, other), path + "/")
        blobs = _as(pygit2.Blob, one), _as(pygit2.Blob, other)
        if any(blob is not None for blob in blobs):
            yield path, *blobs


def _as(kind: type[_Kind], entry: pygit2.Object | None) -> _Kind | None:
    return entry if isinstance(entry, kind) else None
