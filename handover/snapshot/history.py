"""Commits, each with its own configuration and the handovers that it brought."""

from collections.abc import Callable

from handover.base.config import CONFIG_FILE
from handover.chain.state import Commit
from handover.git import files, walk
from handover.git.repository import Repository
from handover.snapshot.store import Store

# Room for this many commits in one second of rank.
_RANK_SHIFT = 20


def read_commits(
    repository: Repository,
    store: Store,
    revisions: list[str],
    directory: str,
    meanwhile: Callable[[], object],
) -> list[Commit]:
    """Parents first. `directory` is the one that most of them are expected to use."""
    commits, changes = walk.messages_and_changes(repository, revisions, [CONFIG_FILE, directory], meanwhile)
    commits = _parents_first(commits)
    relocated = _set_configs(commits, changes, store)
    directories = {store.old_config(blob).directory for blob in {commit.config for commit in commits} if blob}
    if directories - {directory}:
        _, changes = walk.messages_and_changes(repository, revisions, [directory, *directories], meanwhile)
    for commit in commits:
        if commit.sha in changes and commit.config:
            is_handover = store.old_config(commit.config).is_handover
            changed = changes[commit.sha]
            commit.changed_handovers = tuple(
                (path, blob) for path, blob in changed if blob and is_handover(path)
            )
    for commit in relocated:
        commit.changed_handovers = handovers_in(repository, store, commit)
    return commits


def handovers_in(repository: Repository, store: Store, commit: Commit) -> tuple[tuple[str, str], ...]:
    if commit.config is None:
        return ()
    config = store.old_config(commit.config)
    found = files.in_commit(repository, commit.sha, config.directory)()
    return tuple(config.handovers_among(found).items())


def set_ranks(commits: list[Commit], known: dict[str, int]) -> None:
    """`known` has the ranks of parents that are not among `commits`."""
    ranks = dict(known)
    for commit in commits:
        rank = commit.time << _RANK_SHIFT
        for parent in commit.parents:
            below = ranks.get(parent, 0)
            if below >= rank:
                rank = below + 1
        commit.rank = ranks[commit.sha] = rank


def _parents_first(newest_first: list[Commit]) -> list[Commit]:
    waiting = {commit.sha: commit for commit in newest_first}
    ordered = []
    for commit in reversed(newest_first):
        if waiting.pop(commit.sha, None) is None:
            continue
        if len(commit.parents) == 1 and commit.parents[0] not in waiting:
            ordered.append(commit)
            continue
        stack = [commit]
        while stack:
            for parent in stack[-1].parents:
                if parent in waiting:
                    stack.append(waiting.pop(parent))
                    break
            else:
                ordered.append(stack.pop())
    return ordered


def _set_configs(commits: list[Commit], changes: walk.Changes, store: Store) -> list[Commit]:
    """Returns the commits whose folder of handovers is not that of any parent."""
    blobs: dict[str, str | None] = {}
    edits = {sha: blob for sha, changed in changes.items() for path, blob in changed if path == CONFIG_FILE}
    relocated = []
    for commit in commits:
        parents = commit.parents
        if len(parents) == 1 and parents[0] in blobs and commit.sha not in edits:
            commit.config = blobs[commit.sha] = blobs[parents[0]]
            continue
        for parent in parents:
            if parent not in blobs:
                blobs[parent] = store.config_blob(parent)
        inherited = {blobs[parent] for parent in parents}
        if commit.sha in edits:
            commit.config = edits[commit.sha]
        elif len(inherited) > 1:
            commit.config = store.config_blob(commit.sha)
        else:
            commit.config = next(iter(inherited), None)
        blobs[commit.sha] = commit.config
        folders = {store.old_config(blob).directory for blob in inherited if blob}
        if parents and commit.config and store.old_config(commit.config).directory not in folders:
            relocated.append(commit)
    return relocated
