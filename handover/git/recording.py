"""Editing, staging and committing, as the user would: with their settings and their hooks."""

import os
from typing import NamedTuple

from handover.git import commit_text, process
from handover.git.files import is_tracked
from handover.git.repository import Repository

# We write plain newlines, which git stores as they are. With `autocrlf`, `safecrlf` would refuse them.
_TAKING_OUR_NEWLINES = ("-c", "core.safecrlf=false")


class Outcome(NamedTuple):
    ok: bool
    # What git and the hooks printed.
    said: str


def edit(repository: Repository, path: str) -> bool:
    """Returns whether the editor succeeded."""
    # Git runs the editor through its own shell, which an alias lends on every system.
    alias = f"alias.handover-edit=!{process.text(repository, 'var', 'GIT_EDITOR')}"
    file = os.path.join(repository.top, path)
    return not process.act(repository, "-c", alias, "handover-edit", file, capture=False).returncode


def stage(repository: Repository, paths: list[str]) -> None:
    """The caller leaves out what git ignores. The force is for a tracked file in an ignored folder."""
    # Git refuses the path of a file whose deletion is staged already.
    known = [
        one for one in paths if os.path.lexists(f"{repository.top}/{one}") or is_tracked(repository, one)
    ]
    if known:
        words = ("add", "--sparse", "--force", "--", *_pathspecs(known))
        process.must(repository, *words, settings=_TAKING_OUR_NEWLINES)


def unstage(repository: Repository, paths: list[str]) -> None:
    """For files that no commit holds."""
    words = ("rm", "--cached", "--quiet", "--force", "--sparse", "--ignore-unmatch")
    process.must(repository, *words, "--", *_pathspecs(paths))


def words_to_paste(repository: Repository) -> tuple[str, ...]:
    """How a mend starts git, if it stages a file that we wrote."""
    is_strict = process.maybe(repository, "config", "--type=bool-or-str", "core.safecrlf") == "true"
    return ("git", *_TAKING_OUR_NEWLINES) if is_strict else ("git",)


def commit(repository: Repository, message: str, paths: list[str]) -> Outcome:
    """These paths alone, whatever else is staged."""
    # Not as an argument, which would be in the locale's encoding.
    feed = commit_text.encoded(message, repository.setting(commit_text.SETTING))
    words = ("--cleanup=whitespace", "--file=-", "--", *_pathspecs(paths))
    return _commit(repository, _TAKING_OUR_NEWLINES, *words, feed=feed)


def conclude_merge(repository: Repository) -> Outcome:
    return _commit(repository, (), "--no-edit", "--cleanup=strip")


def _commit(
    repository: Repository, settings: tuple[str, ...], *words: str, feed: bytes | None = None
) -> Outcome:
    done = process.act(repository, *settings, "commit", "--quiet", *words, feed=feed)
    return Outcome(not done.returncode, (done.stderr + done.stdout).decode(errors="replace").strip())


def _pathspecs(paths: list[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]
