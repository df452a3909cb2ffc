"""A `git merge --squash` in progress."""

import os

from handover.message.reading import SQUASH_LINE, Message


def squashed(git_dir: str) -> Message:
    """The commits that it takes in, as one message."""
    return Message(f"{SQUASH_LINE}\n{_listing(git_dir)}")


def squashed_summaries(git_dir: str) -> dict[str, str]:
    """For each key, the summary of the last of those commits to name it."""
    message = squashed(git_dir)
    return {key: part.summary() for key in message.keys if (part := message.part_for(key)) is not message}


def squashed_commits(git_dir: str) -> set[str]:
    if not (listing := _listing(git_dir)):
        return set()
    from handover.git.squash import commits_in

    return set(commits_in(listing))


def _listing(git_dir: str) -> str:
    try:
        with open(
            os.path.join(git_dir, "SQUASH_MSG"), encoding="utf-8", errors="replace", newline=""
        ) as file:
            listing = file.read()
    except FileNotFoundError:
        return ""
    from handover.git.squash import listed_again  # which an ordinary commit doesn't pay for

    # A rebase keeps its squashed messages under the same name.
    return listed_again(git_dir, listing) if listing.startswith(SQUASH_LINE) else listing
