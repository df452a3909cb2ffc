"""Commits, each with its own configuration and the handovers and notes that it changed."""

from collections.abc import Callable

from handover.base.config import CONFIG_FILE, Config
from handover.chain.commit import Commit
from handover.git import files, walk
from handover.git.repository import Repository
from handover.snapshot.note_changes import NoteChangeReader
from handover.snapshot.store import Store

# Room for this many commits in one second of rank.
_RANK_SHIFT = 20


def read_commits(
    repository: Repository,
    store: Store,
    revisions: list[str],
    expected: Config,
    meanwhile: Callable[[], object],
) -> list[Commit]:
    """Parents first. `expected` is the configuration that most of them are likely to have."""
    paths = [CONFIG_FILE, *expected.folders]
    commits, changes = walk.messages_and_changes(repository, revisions, paths, meanwhile)
    commits = _parents_first(commits)
    relocated = _set_configs(commits, changes, store)
    blobs = {commit.config for commit in commits}
    if others := {folder for blob in blobs if blob for folder in store.old_config(blob).folders} - set(paths):
        _, changes = walk.messages_and_changes(repository, revisions, [*paths, *others], meanwhile)
    note_reader = NoteChangeReader(store)
    for commit in commits:
        if commit.sha in changes and commit.config:
            config, changed = store.old_config(commit.config), changes[commit.sha]
            commit.changed_handovers = tuple(
                (path, blob) for path, blob, _ in changed if blob and config.is_handover(path)
            )
            if config.memory:
                commit.note_changes = note_reader.in_place(config.memory["directory"], changed)
    for commit in relocated:
        compare_with_parents(repository, store, commit)
    return commits


def compare_with_parents(repository: Repository, store: Store, commit: Commit) -> None:
    """For a commit whose folders are not every parent's, so that git's diff doesn't tell what is new."""
    blobs = {commit.sha: commit.config} | {parent: store.config_blob(parent) for parent in commit.parents}
    handovers, notes = [], []
    for sha, blob in blobs.items():
        config = store.old_config(blob)
        handovers.append(
            config.handovers_among(files.in_commit(repository, sha, config.directory)()) if blob else {}
        )
        folder = config.memory and config.memory["directory"]
        notes.append((folder, files.in_commit(repository, sha, folder)()) if folder else None)
    own, *inherited = handovers
    commit.changed_handovers = tuple(
        item for item in own.items() if not any(item in held.items() for held in inherited)
    )
    commit.note_changes = NoteChangeReader(store).between(notes[0], notes[1:])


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
    """Returns the commits whose folders are not those of every parent."""
    blobs: dict[str, str | None] = {}
    edits = {
        sha: blob for sha, changed in changes.items() for path, blob, _ in changed if path == CONFIG_FILE
    }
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
        if len({store.old_config(blob).folders if blob else () for blob in (commit.config, *inherited)}) > 1:
            relocated.append(commit)
    return relocated
