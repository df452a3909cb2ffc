"""Commits, each with its own configuration and the handovers and notes that it changed."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from handover.base.config import CONFIG_FILE, Config
from handover.chain.commit import Commit
from handover.git import files, walk
from handover.git.repository import Repository
from handover.snapshot.libraries import without_libraries
from handover.snapshot.note_changes import NoteChangeReader
from handover.snapshot.store import Store

# Room for this many commits in one second of rank.
_RANK_SHIFT = 20


class History(NamedTuple):
    # Parents first.
    commits: list[Commit]
    by_id: dict[str, Commit]


def read_commits(
    repository: Repository,
    store: Store,
    revisions: list[str],
    expected: Config,
    meanwhile: Callable[[], object] | None,
    libraries: set[str],
) -> History:
    """`expected` is the configuration that most are likely to have. `meanwhile` runs beside git's walk.

    `libraries` has the commits of other projects that merges took in, and gains those that are found.
    """
    paths = [CONFIG_FILE, *expected.folders]
    newest_first, changes = walk.start(repository, revisions, paths)
    if meanwhile:
        meanwhile()
    history = _gathered(newest_first)
    is_whole = not any(revision.startswith(("^", "-")) for revision in revisions)
    own = without_libraries(repository, history.commits, libraries, is_whole=is_whole)
    if len(own) < len(history.commits):
        libraries.update(commit.library for commit in own if commit.library)
        history = History(own, {commit.sha: commit for commit in own})
    relocated = _set_configs(history, changes, store)
    blobs = {commit.config for commit in history.commits}
    if others := {folder for blob in blobs if blob for folder in store.old_config(blob).folders} - set(paths):
        _, changes = walk.messages_and_changes(repository, revisions, [*paths, *others])
    note_reader = NoteChangeReader(store)
    for sha, changed in reversed(changes.items()):
        commit = history.by_id.get(sha)
        if commit:
            # A project that was rewritten into a folder had its configuration there.
            config = store.old_config(commit.config) if commit.config else expected
            commit.changed_handovers = tuple(
                (path, blob) for path, blob, _ in changed if blob and config.is_handover(path)
            )
            if commit.config and config.memory:
                commit.note_changes = note_reader.in_place(config.memory["directory"], changed)
    for moved in relocated:
        compare_with_parents(repository, store, moved)
    return history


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


def set_ranks(history: History, known: dict[str, int]) -> None:
    """`known` has the ranks of parents that were not read."""
    find = history.by_id.get
    for commit in history.commits:
        rank = commit.time << _RANK_SHIFT
        for sha in commit.parents:
            parent = find(sha)
            below = parent.rank if parent else known.get(sha, 0)
            if below >= rank:
                rank = below + 1
        commit.rank = rank


def _gathered(newest_first: Iterable[Commit]) -> History:
    """Git goes by the commits' clocks. While it walks, there is time to see whether they misled it."""
    by_id: dict[str, Commit] = {}
    is_in_order = True
    for commit in newest_first:
        by_id[commit.sha] = commit
        for parent in commit.parents:
            if parent in by_id:
                is_in_order = False
    oldest_first = list(reversed(by_id.values()))
    return History(oldest_first if is_in_order else _parents_first(oldest_first), by_id)


def _parents_first(commits: list[Commit]) -> list[Commit]:
    """Otherwise in the order given."""
    import heapq
    from graphlib import TopologicalSorter

    places = {commit.sha: place for place, commit in enumerate(commits)}
    parents = {
        places[commit.sha]: [places[sha] for sha in commit.parents if sha in places] for commit in commits
    }
    sorter, ordered = TopologicalSorter(parents), []
    sorter.prepare()
    ready: list[int] = []
    while sorter.is_active():
        for place in sorter.get_ready():
            heapq.heappush(ready, place)
        place = heapq.heappop(ready)
        ordered.append(commits[place])
        sorter.done(place)
    return ordered


def _set_configs(history: History, changes: walk.FileChanges, store: Store) -> list[Commit]:
    """Returns the commits whose folders are not those of every parent."""
    edits = {
        sha: blob for sha, changed in changes.items() for path, blob, _ in changed if path == CONFIG_FILE
    }
    find, config_of_unread = history.by_id.get, cache(store.config_blob)
    relocated = []
    for commit in history.commits:
        parents = commit.parents
        if len(parents) == 1 and commit.sha not in edits and (parent := find(parents[0])):
            commit.config = parent.config
            continue
        inherited = {parent.config if (parent := find(sha)) else config_of_unread(sha) for sha in parents}
        if commit.sha in edits:
            commit.config = edits[commit.sha]
        elif len(inherited) > 1:
            commit.config = store.config_blob(commit.sha)
        else:
            commit.config = next(iter(inherited), None)
        if len({store.old_config(blob).folders if blob else () for blob in (commit.config, *inherited)}) > 1:
            relocated.append(commit)
    return relocated
