"""Whether a branch's work has landed, even under other ids."""

from handover.chain.commit import Commit
from handover.git import process, walk
from handover.git.repository import Repository

# Each of these undoes a setting that a user may have.
_PATCH = (
    "-p",
    "--unified=0",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--no-relative",
)
_LOG = ("log", "--no-merges", "--no-show-signature", "--format=commit %H", *_PATCH)


def not_in(repository: Repository, head: str, tips: list[str]) -> list[Commit]:
    """The commits of `head` that name a thread, and whose changes no tip holds by merge, rebase or squash."""
    own = (
        walk.messages(repository, [head, "--topo-order", *(f"^{tip}" for tip in tips)])
        if head not in tips
        else []
    )
    if not (tips and any(commit.keys for commit in own)):
        return [commit for commit in own if commit.keys]
    theirs = walk.messages(repository, [*tips, f"^{head}"])
    # A rebase or a squash keeps the keys, so only commits that name the same ones can be copies.
    keys = {key for commit in own for key in commit.keys}
    copies = [commit for commit in theirs if keys.intersection(commit.keys)]
    if not copies:
        return [commit for commit in own if commit.keys]
    patches = _patch_ids(repository, [commit.sha for commit in (*own, *copies)])
    landed = {patches.get(commit.sha) or (commit.time, commit.subject) for commit in copies}
    fork = repository.merge_bases(head, copies[0].sha)[:1]
    unlanded = []
    for commit in own:
        if (patches.get(commit.sha) or (commit.time, commit.subject)) in landed:
            continue
        if fork and _patch_id_between(repository, fork[0], commit.sha) in landed:
            break  # it was squashed with all that is below it
        unlanded.append(commit)
    return [commit for commit in unlanded if commit.keys]


def _patch_ids(repository: Repository, shas: list[str]) -> dict[str, str]:
    """An empty commit has none."""
    patches = process.run(repository, *_LOG, "--no-walk", "--stdin", feed="\n".join([*shas, ""]).encode())
    rows = process.run(repository, "patch-id", "--stable", feed=patches).decode().splitlines()
    return {sha: patch for patch, sha in map(str.split, rows)}


def _patch_id_between(repository: Repository, old: str, new: str) -> str:
    patch = process.run(repository, "diff", *_PATCH, old, new)
    return process.run(repository, "patch-id", "--stable", feed=patch).decode().partition(" ")[0]
