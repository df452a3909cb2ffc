"""A `git merge --squash` in progress."""

import os

from handover.core.message import SQUASH_LINE, Message


def squashed_keys(git_dir: str) -> list[str]:
    """The keys of the commits that it folds in."""
    try:
        with open(
            os.path.join(git_dir, "SQUASH_MSG"), encoding="utf-8", errors="replace", newline=""
        ) as file:
            return Message(f"{SQUASH_LINE}\n{file.read()}").keys
    except FileNotFoundError:
        return []
