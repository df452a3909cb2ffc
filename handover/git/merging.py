"""A merge that is tried without touching a ref, the index or the work tree."""

import time

from handover.git import process
from handover.git.repository import Repository


def trial_merge(repository: Repository, target: str, tip: str) -> str | None:
    """The merge commit. None where one side holds the other, or where git can't merge them unaided."""
    forks = repository.merge_bases(target, tip)
    if not forks or target in forks or tip in forks:
        return None
    tree = process.maybe(repository, "merge-tree", "--write-tree", "--no-messages", target, tip)
    if tree is None:
        return None
    # Written out, because `commit-tree` needs an identity, which a CI job lacks.
    who = f"handover <handover@invalid> {int(time.time())} +0000"
    commit = f"tree {tree}\nparent {target}\nparent {tip}\nauthor {who}\ncommitter {who}\n\nTrial merge\n"
    written = process.run(repository, "hash-object", "-t", "commit", "-w", "--stdin", feed=commit.encode())
    return written.decode().strip()
