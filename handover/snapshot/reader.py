"""Snapshots of one repository."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial

from handover.base.config import CONFIG_FILE, Config
from handover.base.errors import CannotJudge
from handover.chain.commit import UNCOMMITTED, Commit
from handover.chain.ledger import Ledger
from handover.chain.notes.history import SharedNotes
from handover.chain.state import Snapshot, SnapshotKind
from handover.chain.threads import Threads
from handover.chain.view import View
from handover.git import files
from handover.git.default_branch import DefaultBranch
from handover.git.objects import Objects
from handover.git.repository import Repository
from handover.message.reading import Message
from handover.snapshot.cache.checkpoints import still_holds
from handover.snapshot.cache.for_hooks import KnownKeys
from handover.snapshot.note_changes import within
from handover.snapshot.project import Project, find_project, ordinary
from handover.snapshot.recent_history import HistoryReader, RecentHistory
from handover.snapshot.store import Store
from handover.system import disk
from handover.system.progress import progress


class Reader:
    """Of a project's records, or else of the current repository. It holds git open, so use it in a `with`."""

    def __init__(self, project: Project | None = None) -> None:
        self.project = project or ordinary(Repository())
        self.repository = self.project.records
        self.objects = Objects(self.repository)
        self.store = Store(self.repository, self.objects)
        self.history = HistoryReader(self.repository, self.objects, self.store)
        self.commits = self.history.commits
        self._since_commits: dict[tuple[str | None, ...], str | None] = {}
        self._default_branches: dict[str | None, DefaultBranch] = {}

        # For the files, commits and branches that the user works on.
        self.code: Reader = self
        if self.project.is_private:
            self.code = Reader(ordinary(self.project.code))
            self.code.config = Config()

    def __enter__(self) -> "Reader":
        self.objects.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.objects.close()
        self.code.objects.close()

    def resolve(self, name: str) -> str:
        sha = self.objects.commit(name)
        if sha is None:
            mend = "git fetch --unshallow" if self.repository.shallow_boundary else "git log --oneline"
            raise CannotJudge(f"`{name}` is not a commit here", f"check the name, or fetch it: {mend}")
        return sha

    @cached_property
    def parents(self) -> list[str]:
        """Those of the next commit."""
        head = self.objects.head()
        merging = (self.repository.state_file("MERGE_HEAD") or "").split()
        return ([head] if head else []) + [self.resolve(name) for name in merging]

    def head_has(self, sha: str) -> bool:
        return any(self.repository.is_ancestor(sha, parent) for parent in self.parents)

    def config_at(self, revision: str) -> Config | None:
        blob = self.store.config_blob(revision)
        return self.store.config(blob) if blob else None

    def ledger_at(self, sha: str) -> Ledger | None:
        """The state at an earlier commit, by its own configuration. None if it has none."""
        blob = self.store.config_blob(sha)
        return Ledger(self.revision(sha, self.store.old_config(blob))) if blob else None

    def view_at(self, sha: str | None) -> View | None:
        return View(ledger) if sha and (ledger := self.ledger_at(sha)) else None

    def config_is_committed(self) -> bool:
        return bool(self.parents and self.store.config_blob(self.parents[0]))

    def config_on_disk(self) -> Config | None:
        if os.path.lexists(os.path.join(self.repository.top, CONFIG_FILE)):
            return self.store.config(files.ON_DISK + CONFIG_FILE)
        left_out = files.is_outside_sparse_checkout(self.repository, CONFIG_FILE)
        return self.config_at("") if left_out else None  # no revision means the index

    @cached_property
    def config(self) -> Config:
        config = self.config_on_disk() if self.repository.has_work_tree else self.config_at("HEAD")
        if config is None:
            raise CannotJudge(
                f"this repository has no {CONFIG_FILE}. To use the tool without one, give `init` --private",
                "handover init",
            )
        return config

    @property
    def default_branch(self) -> DefaultBranch:
        return self.default_branch_in(self.config)

    def default_branch_in(self, config: Config) -> DefaultBranch:
        configured = config.default_branch
        return self._default_branches.setdefault(configured, DefaultBranch(self.repository, configured))

    def as_written(self) -> Ledger:
        """The work tree or, where there is none, HEAD."""
        if not self.repository.has_work_tree:
            return Ledger(self.revision(self.resolve("HEAD"), self.config))
        return Ledger(self.work_tree())

    def remember_keys(self, threads: Threads) -> None:
        """For the commit hook. An unwritten closing doesn't count, since a commit may still name that key."""
        unwritten = threads.unwritten if isinstance(threads, View) else {}
        closed = [key for key in threads.closed if key not in unwritten]
        KnownKeys(self.repository.git_dir).replace(list(threads.open), list(threads.pending), closed)

    def revision(self, sha: str, config: Config) -> Snapshot:
        return self._snapshot(
            SnapshotKind.REVISION, config, [sha], partial(files.in_commit, self.repository, sha), None
        )

    def squashed(self, tip: str, parent: str, config: Config, message: Message) -> Snapshot:
        """As if `tip` were one commit on `parent`, made now."""
        commit = Commit(tip, [parent], message="\n".join(message.lines), keys=tuple(message.keys))
        return self._snapshot(
            SnapshotKind.REVISION, config, [parent], partial(files.in_commit, self.repository, tip), commit
        )

    def index(self, config: Config, keys: list[str], only: list[str] | None = None) -> Snapshot:
        """With `only`, as a commit of just those paths would leave it."""
        commit = Commit(UNCOMMITTED, self.parents, keys=tuple(keys))
        listing = partial(files.in_index, self.repository)
        if only is not None:
            listing = partial(files.in_partial_commit, self.repository, self.parents[:1], only)
        return self._snapshot(SnapshotKind.INDEX, config, self.parents, listing, commit)

    def work_tree(self, keys: list[str] | None = None, *, whole: bool = False) -> Snapshot:
        """`whole` reads every commit, whatever is cached."""
        self.repository.require_work_tree()
        disk.inside(self.repository.top, self.config.directory)
        self.store.forget_the_disk()
        commit = Commit(UNCOMMITTED, self.parents, keys=tuple(keys or ()))
        return self._snapshot(
            SnapshotKind.WORK_TREE, self.config, self.parents, self._on_disk, commit, whole=whole
        )

    def _on_disk(self, folder: str) -> Callable[[], files.Files]:
        """A teammate's configuration could name any folder of yours, so what git ignores is left out.

        A handover that `new` wrote there is the exception, since it would otherwise seem to be lost.
        """
        listing = files.on_disk(self.repository, folder)

        def is_handover(path: str, blob: str) -> bool:
            return self.config.is_handover(path) and self.store[blob].front.date is not None

        def wait() -> files.Files:
            found = listing()
            unsure = [
                path
                for path, blob in found.items()
                if blob.startswith(files.ON_DISK) and not is_handover(path, blob)
            ]
            if unsure:
                for path in set(unsure).intersection(files.ignored_in(self.repository, folder)):
                    del found[path]
            return found

        return wait

    @progress("reading history")
    def _snapshot(
        self,
        place: SnapshotKind,
        config: Config,
        tips: list[str],
        start_listing: Callable[[str], Callable[[], files.Files]],
        next_commit: Commit | None,
        *,
        whole: bool = False,
    ) -> Snapshot:
        listings = {folder: start_listing(folder) for folder in config.folders}

        @cache
        def handovers() -> files.Files:
            return config.handovers_among(listings[config.directory]())

        def snapshot(recent: RecentHistory) -> Snapshot:
            return Snapshot(
                place,
                config,
                recent.commits,
                handovers(),
                self.store,
                self.store.relations,
                checkpoint=recent.checkpoint,
            )

        def fits(recent: RecentHistory) -> bool:
            return still_holds(snapshot(recent))

        # What a shallow clone hides today it may show tomorrow, so nothing of it is cached.
        use_cache = bool(tips) and not whole and not self.repository.shallow_boundary
        recent = next(filter(fits, self.history.cached(tips, config, handovers) if use_cache else ()), None)
        recent = recent or self.history.whole(tips, config, lambda: self.store.prefetch(handovers().values()))
        if use_cache:
            recent = self.history.shortened(recent, tips, fits)
        self._since_commits[config.since, *tips] = recent.since_commit
        found = snapshot(recent)._replace(is_cut=self.is_cut(recent.commits, config))
        if config.memory:
            folder = config.memory["directory"]
            listed = within(folder, listings[folder]())
            found = found._replace(
                notes=SharedNotes(folder, listed, self.store.bytes_of, self.store.contents, self._before)
            )
        if found.checkpoint.tip:
            again = partial(self._snapshot, place, config, tips, start_listing, next_commit, whole=True)
            found = found._replace(in_full=again)
        return _with_next_commit(found, next_commit) if next_commit else found

    def _before(self, sha: str, folder: str) -> files.Files:
        parent = self.objects.commit(f"{sha}^")
        return within(folder, files.in_commit(self.repository, parent, folder)()) if parent else {}

    def since_commit(self, tips: list[str], config: Config) -> str | None:
        """`since`, unless it is an ancestor of none of the tips."""
        if (config.since, *tips) in self._since_commits:
            return self._since_commits[config.since, *tips]
        since = self.objects.commit(config.since) if config.since else None
        return since if since and any(self.repository.is_ancestor(since, tip) for tip in tips) else None

    def is_cut(self, commits: list[Commit], config: Config) -> bool:
        """Whether a shallow clone hides a parent of one of these, other than `since`."""
        boundary = self.repository.shallow_boundary
        return bool(boundary) and any(
            not (config.since and (parent.startswith(config.since) or commit.sha.startswith(config.since)))
            for commit in commits
            if commit.sha in boundary
            for parent in self.objects.real_parents(commit.sha)
        )


def open_project(place: str | Repository = ".") -> Reader:
    """For any command but a gate, which judges only the repository that it guards."""
    return Reader(find_project(place))


def open_registered(top: str) -> Reader:
    """Another project's work tree. If it is gone, a repository around its folder must not pass for it."""
    if not os.path.lexists(os.path.join(top, ".git")):
        raise CannotJudge(f"there is no work tree at {top} any more", "handover projects")
    return open_project(Repository(top, is_elsewhere=True))


def _with_next_commit(snapshot: Snapshot, next_commit: Commit) -> Snapshot:
    commits, checkpoint = snapshot.commits, snapshot.checkpoint
    committed = {item for commit in commits for item in commit.changed_handovers}
    recent = (
        (path, snapshot.files[path]) for path in sorted(snapshot.files.keys() - checkpoint.files.keys())
    )
    changed = tuple(item for item in recent if item not in committed)
    rank = max(commits[-1].rank if commits else 0, checkpoint.rank) + 1
    last = replace(next_commit, time=int(time.time()), rank=rank, changed_handovers=changed)
    return snapshot._replace(commits=[*commits, last])
