"""Where a work tree's git directories are, without starting git. It is a guess, for what only saves time."""

import os

from handover.system import portable


def git_dir_of(top: str) -> str:
    return _followed(os.path.join(top, ".git"), top) or os.path.join(top, ".git")


def common_dir_of(top: str) -> str:
    git_dir = git_dir_of(top)
    return _followed(os.path.join(git_dir, "commondir"), git_dir) or git_dir


def _followed(pointer: str, start: str) -> str | None:
    if not os.path.isfile(pointer):
        return None
    with open(pointer, "rb") as file:
        return os.path.join(start, portable.decoded(file.read()).removeprefix("gitdir:").strip())
