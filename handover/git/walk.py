"""Git's two walks of history: one for messages, one for the files that commits changed."""

import os
import subprocess
from collections.abc import Callable, Iterable

from handover.core.message import keys_named
from handover.core.state import Commit
from handover.git.files import blob_for
from handover.git.repository import Repository

# For each commit, the new blob, or None, at each path where it differs from all its parents.
Changes = dict[str, list[tuple[str, str | None]]]

_MESSAGES = ("rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%x00%H %at %P%n%an%n%ae%n%B")
_CHANGES = ("diff-tree", "--stdin", "-r", "-c", "--root", "--raw", "-z", "--no-renames", "--no-abbrev")


def messages(repository: Repository, revisions: list[str]) -> list[Commit]:
    """In git's order: newest first, as far as the commits' clocks tell."""
    return _commits(repository.run(*_MESSAGES, *revisions, "--"))


def messages_of(repository: Repository, shas: Iterable[str]) -> list[Commit]:
    feed = "".join(f"{sha}\n" for sha in shas).encode()
    return _commits(repository.run(*_MESSAGES, "--no-walk=unsorted", "--stdin", feed=feed)) if feed else []


def _commits(output: bytes) -> list[Commit]:
    commits = []
    for record in output.decode(errors="replace").split("\0")[1:]:
        head, author, email, message = record.split("\n", 3)
        sha, time, parents = head.split(" ", 2)
        seconds = int(time) if time.isdigit() and len(time) < 12 else 0
        commits.append(Commit(sha, parents.split(), seconds, author, email, message, keys_named(message)))
    return commits


def changes(repository: Repository, revisions: list[str], paths: Iterable[str]) -> Callable[[], Changes]:
    source = repository.start("rev-list", *revisions, "--", stderr=subprocess.DEVNULL)
    output = repository.later(*_CHANGES, "--", *paths, source=source)
    return lambda: _changes(output())


def changes_of(repository: Repository, shas: Iterable[str]) -> Changes:
    return _changes(repository.run(*_CHANGES, feed="".join(f"{sha}\n" for sha in shas).encode()))


def _changes(output: bytes) -> Changes:
    found: Changes = {}
    fields = iter(os.fsdecode(output).split("\0")[:-1])
    changed: list[tuple[str, str | None]] = []
    for field in fields:
        if field[0] != ":":
            changed = found[field] = []
            continue
        # One colon, mode and blob for each parent; then this commit's mode and blob.
        parents = field.count(":")
        words = field.split(" ")
        changed.append((next(fields), blob_for(words[parents], words[2 * parents + 1])))
    return found
