"""A `git merge --squash` in progress."""

import os
import re

from handover.message.reading import SQUASH_LINE, Message


def squashed(git_dir: str) -> Message:
    """The commits that it folds in, as one message."""
    return Message(f"{SQUASH_LINE}\n{_listing(git_dir)}")


def squashed_summaries(git_dir: str) -> dict[str, str]:
    """For each key, the summary of the last of those commits to name it."""
    summaries: dict[str, str] = {}
    for commit in re.split(r"(?m)^commit [0-9a-f]+", _listing(git_dir))[1:]:
        text = commit.partition("\n\n")[2]
        for key in Message(f"{SQUASH_LINE}\n{text}").keys:
            summaries.setdefault(key, Message(text).summary())
    return summaries


def _listing(git_dir: str) -> str:
    try:
        with open(
            os.path.join(git_dir, "SQUASH_MSG"), encoding="utf-8", errors="replace", newline=""
        ) as file:
            listing = file.read()
    except FileNotFoundError:
        return ""
    from handover.git.squash import listed_again  # which an ordinary commit doesn't pay for

    # A rebase keeps its folded messages under the same name.
    return listed_again(git_dir, listing) if listing.startswith(SQUASH_LINE) else listing
