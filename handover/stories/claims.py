"""The threads that other worktrees have in hand. Nothing is locked, so no claim can go stale."""

import os
from contextlib import suppress

from handover.base.errors import CannotJudge
from handover.git import landed, refs
from handover.snapshot import unwritten
from handover.snapshot.reader import Reader


def claimed_elsewhere(reader: Reader, keys: set[str]) -> dict[str, str]:
    """For each of these keys, a worktree with an unwritten change to it, or commits that haven't landed."""
    repository = reader.repository
    if not (
        keys and repository.has_work_tree and os.path.isdir(os.path.join(repository.common_dir, "worktrees"))
    ):
        return {}
    default = refs.default_branch(repository, reader.config.default_branch)
    names = (f"{refs.BRANCHES}{default}", f"refs/remotes/origin/{default}")
    tips = list(dict.fromkeys([*reader.parents, *filter(None, map(reader.objects.commit, names))]))
    claims: dict[str, str] = {}
    for path, head in repository.other_worktrees().items():
        named = (
            [key for commit in landed.not_in(repository, head, tips) for key in commit.keys] if head else []
        )
        with suppress(CannotJudge, OSError):  # its own commands will say what is wrong
            named += unwritten.changed_keys(path)
        claims = dict.fromkeys(keys.intersection(named), path) | claims
    return claims
