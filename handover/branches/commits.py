"""The commits that only some branch has, and what each did to threads."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from handover.base.config import CONFIG_FILE, handover_id
from handover.base.errors import CannotJudge
from handover.chain.closing import asks_to_close
from handover.chain.commit import Commit
from handover.chain.handovers import Handovers
from handover.chain.steps import changes_in
from handover.document.items import ItemTexts
from handover.git import files, walk
from handover.message.forge_shapes import reverted_ids
from handover.snapshot.reader import Reader

# Of each branch, the newest.
MOST_COMMITS = 1000

# An entry's closing date, text and items. Like all here, it is made of what the cache can hold.
PlainEntry = tuple[str | None, str, ItemTexts]


class BranchCommit(NamedTuple):
    sha: str
    parents: list[str]
    time: int
    author: str
    email: str
    subject: str
    keys: tuple[str, ...]
    closes: tuple[str, ...]
    reverts: tuple[str, ...]
    # The id and blob of each handover that it wrote or edited.
    handovers: tuple[tuple[str, str], ...]
    # By path, the `base` of the one that it added. Any branch may write the very same join, so none is here.
    added: dict[str, str | None]
    # The entries that its handovers changed.
    entries: dict[str, PlainEntry]


class ThreadWork(NamedTuple):
    """All that some commits did to one thread."""

    key: str
    time: int
    author: str
    email: str
    shas: tuple[str, ...]
    # How many of them name it.
    commits: int
    entry: PlainEntry | None
    # That of the last commit that named it, unless a handover has changed its entry since.
    subject: str
    is_closing: bool


def work_by_thread(commits: list[BranchCommit]) -> list[ThreadWork]:
    by_key: dict[str, list[BranchCommit]] = {}
    for commit in commits:
        for key in dict.fromkeys([*commit.keys, *commit.entries]):
            by_key.setdefault(key, []).append(commit)
    return [_work_on(key, own) for key, own in by_key.items()]


def _work_on(key: str, commits: list[BranchCommit]) -> ThreadWork:
    last = commits[-1]
    is_listed = key in last.entries
    return ThreadWork(
        key,
        max(commit.time for commit in commits),
        last.author,
        last.email.lower(),
        tuple(commit.sha for commit in commits),
        sum(key in commit.keys for commit in commits),
        next((commit.entries[key] for commit in reversed(commits) if key in commit.entries), None),
        "" if is_listed else last.subject,
        key in last.closes and not is_listed,
    )


class CommitReader:
    """One walk for all the tips, as far as `bases`. Behind some of those lie the `older` commits.

    `here` has most of the handovers that theirs follow.
    """

    def __init__(
        self, reader: Reader, here: Handovers, tips: list[str], bases: list[str], older: list[BranchCommit]
    ) -> None:
        self._reader, self._here, config = reader, here, reader.config
        revisions = [*tips, *(f"^{sha}" for sha in (*bases, config.since) if sha)]
        most = MOST_COMMITS if len(tips) == 1 else -1
        commits, changes = walk.of_many(reader.repository, revisions, [CONFIG_FILE, config.directory], most)
        self._commits = {commit.sha: commit for commit in commits}
        self._read = {commit.sha: commit for commit in older}
        self._position = {sha: number for number, sha in enumerate([*self._commits, *reversed(self._read)])}
        self._changes = {
            sha: [(path, blob, before) for path, blob, before in changed if blob and config.is_handover(path)]
            for sha, changed in changes.items()
        }
        self._blobs = {handover_id(p): blob for changed in self._changes.values() for p, blob, _ in changed}
        with suppress(CannotJudge):  # the branch that needs the missing file will fail by itself
            reader.store.prefetch(self._blobs.values())

    def commits_of(self, tip: str) -> list[BranchCommit]:
        """Parents first."""
        found: list[BranchCommit] = []
        seen = {tip}
        waiting = [(self._position[tip], tip)] if tip in self._position else []
        while waiting and len(found) < MOST_COMMITS:
            sha = heapq.heappop(waiting)[1]
            if sha not in self._read:
                self._read[sha] = self._summary(self._commits[sha])
            found.append(self._read[sha])
            for parent in found[-1].parents:
                if parent in self._position and parent not in seen:
                    seen.add(parent)
                    heapq.heappush(waiting, (self._position[parent], parent))
        return found[::-1]

    def _summary(self, commit: Commit) -> BranchCommit:
        changes = self._changes.get(commit.sha, ())
        return BranchCommit(
            commit.sha,
            commit.parents,
            commit.time,
            commit.author,
            commit.email,
            commit.subject,
            commit.keys,
            tuple(asks_to_close(commit)),
            tuple(reverted_ids(commit.message)),
            tuple((handover_id(path), blob) for path, blob, _ in changes),
            self._added(commit),
            dict(self._entries(commit)),
        )

    def _added(self, commit: Commit) -> dict[str, str | None]:
        """Only its newest, since `new` may restore an older one beside it."""
        store, changes = self._reader.store, self._changes.get(commit.sha, ())
        fronts = {path: store[blob].front for path, blob, old in changes if not (old or store[blob].is_join)}
        followed = {name for front in fronts.values() for name in front.follows}
        latest = sorted(fronts, key=lambda path: (handover_id(path) not in followed, fronts[path].time or 0))
        return {path: fronts[path].base for path in latest[-1:]}

    def _entries(self, commit: Commit) -> Iterator[tuple[str, PlainEntry]]:
        store = self._reader.store
        for _, blob, before in self._changes.get(commit.sha, ()):
            document = store[blob]
            if document.is_join:  # it only gathers what others did
                continue
            followed = before or list(
                filter(None, (self._blob_of(name, commit) for name in document.front.follows))
            )
            for _, entry in changes_in(document, [store[one] for one in followed]):
                if not any(store[one].entries.get(entry.key) == entry for one in before):
                    yield entry.key, (entry.closed_on, entry.text, entry.carried().items)

    def _blob_of(self, name: str, commit: Commit) -> str | None:
        handovers, reader = self._here, self._reader
        if name not in self._blobs and name in handovers.paths and files.ON_DISK not in handovers.blob(name):
            return handovers.blob(name)
        if name not in self._blobs:
            listed = files.in_commit(reader.repository, commit.sha, reader.config.directory)()
            self._blobs = {handover_id(path): blob for path, blob in listed.items()} | self._blobs
        return self._blobs.get(name)
