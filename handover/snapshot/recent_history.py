"""History as a checkpoint from the cache, and the recent commits that came after it."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

from handover.base.config import Config
from handover.chain.checkpoint import NO_CHECKPOINT, Checkpoint
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.state import Snapshot, SnapshotKind
from handover.git import files, walk
from handover.git.objects import Objects
from handover.git.repository import Repository
from handover.snapshot import history
from handover.snapshot.cache import stored
from handover.snapshot.cache.checkpoints import checkpoint_of, still_holds
from handover.snapshot.history import History
from handover.snapshot.store import Store

# More commits than this get a checkpoint, all but the last LAG, which an amend or rebase may replace.
LONGEST = 200
LAG = 40


class RecentHistory(NamedTuple):
    checkpoint: Checkpoint
    # Oldest first, with those that `checkpoint` keeps.
    commits: list[Commit]
    # `since`, if it is an ancestor.
    since_commit: str | None


class HistoryReader:
    def __init__(self, repository: Repository, objects: Objects, store: Store) -> None:
        self._repository = repository
        self._objects = objects
        self._store = store
        # Every commit read so far, so that a range within a history isn't read again.
        self.commits: dict[str, Commit] = {}
        self._libraries: set[str] = set()

    def read(self, revisions: list[str], config: Config) -> list[Commit]:
        """Parents first."""
        return self._read(revisions, config).commits

    def _read(
        self, revisions: list[str], config: Config, meanwhile: Callable[[], object] | None = None
    ) -> History:
        found = history.read_commits(
            self._repository, self._store, revisions, config, meanwhile, self._libraries
        )
        self.commits.update(found.by_id)
        return found

    def cached(
        self, tips: list[str], config: Config, meanwhile: Callable[[], object]
    ) -> Iterator[RecentHistory]:
        """Shortest first."""
        since = self._since(config)
        for since_commit, checkpoint in self._nearest_first(tips, config):
            if since_commit not in (None, since) or not self._objects.commit(checkpoint.tip):
                continue
            self._libraries.update(checkpoint.libraries)
            found = self._read(
                [*tips, *(f"^{sha}" for sha in (checkpoint.tip, since_commit) if sha)], config, meanwhile
            )
            below = _below(tips, found.commits)
            if checkpoint.tip not in below:
                continue
            if (
                since_commit != since
                and since
                and any(self._repository.is_ancestor(since, tip) for tip in tips)
            ):
                continue
            ranks = _checkpointed_ranks(checkpoint, found.commits, below)
            if ranks is not None:
                yield _recent_history(checkpoint, found, since_commit, ranks)

    def _nearest_first(self, tips: list[str], config: Config) -> Iterator[tuple[str | None, Checkpoint]]:
        """A branch may be far behind the latest ones, which would take a long walk each to find out."""
        found = stored.recall(self._repository.common_dir, self._whole_ledger_at)
        if not tips or self._objects.commit(f"refs/heads/{config.default_branch}") in tips:
            yield from found
            return
        near, others = None, []
        for pair in found:
            near = near or set(walk.ids(self._repository, [f"--max-count={LONGEST + LAG}", *tips]))
            if pair[1].tip in near:
                yield pair
            else:
                others.append(pair)
        yield from others

    def whole(
        self, tips: list[str], config: Config, meanwhile: Callable[[], object] | None = None
    ) -> RecentHistory:
        if not tips:
            return RecentHistory(NO_CHECKPOINT, [], None)
        if since_commit := self._since(config):
            commits, by_id = self._read([*tips, f"^{since_commit}"], config, meanwhile)
            if since_commit in _below(tips, commits):
                bottom = Commit(since_commit, [], config=self._store.config_blob(since_commit), is_since=True)
                history.compare_with_parents(self._repository, self._store, bottom)
                found = History([bottom, *commits], by_id | {since_commit: bottom})
                return _recent_history(NO_CHECKPOINT, found, since_commit, {})
        return _recent_history(NO_CHECKPOINT, self._read(tips, config, meanwhile), None, {})

    def shortened(
        self, recent: RecentHistory, tips: list[str], fits: Callable[[RecentHistory], bool]
    ) -> RecentHistory:
        """With most of a long history behind a new checkpoint, if that can be done."""
        if len(recent.commits) - len(recent.checkpoint.commits) <= LONGEST:
            return recent
        for point in dict.fromkeys((_lagging(recent.commits, tips[0]), tips[0])):
            before, after = _split(recent.commits, tips, point)
            if len(after) > LONGEST or not _extends(recent, before, point):
                continue
            snapshot = self._snapshot_at(point, before, recent.checkpoint)
            checkpoint = checkpoint_of(Ledger(snapshot)) if still_holds(snapshot) else None
            if checkpoint and fits(
                shorter := RecentHistory(
                    checkpoint, _in_order(checkpoint.commits + after), recent.since_commit
                )
            ):
                kept = stored.keep(self._repository.common_dir, recent.since_commit, checkpoint)
                return shorter._replace(checkpoint=kept)
        return recent

    def _snapshot_at(self, sha: str, commits: list[Commit], checkpoint: Checkpoint) -> Snapshot:
        """By the commit's own configuration, which is all that a later run can rely on."""
        blob = self._store.config_blob(sha)
        own = self._store.old_config(blob)
        listed = files.in_commit(self._repository, sha, own.directory)() if blob else {}
        handovers, store = own.handovers_among(listed), self._store
        return Snapshot(
            SnapshotKind.REVISION, own, commits, handovers, store, store.relations, checkpoint=checkpoint
        )

    def _whole_ledger_at(self, sha: str, since: str | None) -> Ledger:
        config = Config(vars(self._store.old_config(self._store.config_blob(sha))) | {"since": since})
        commits = self.whole([sha], config).commits
        return Ledger(self._snapshot_at(sha, commits, NO_CHECKPOINT))

    def _since(self, config: Config) -> str | None:
        return self._objects.commit(config.since) if config.since else None


def _below(tips: list[str], commits: list[Commit]) -> set[str]:
    """The commits at which a walk stopped."""
    reached = {parent for commit in commits for parent in commit.parents}
    return reached.union(tips).difference([commit.sha for commit in commits])


def _checkpointed_ranks(
    checkpoint: Checkpoint, commits: list[Commit], below: set[str]
) -> dict[str, int] | None:
    """None if skewed clocks made git take a commit behind the checkpoint for a new one."""
    if below == {checkpoint.tip} and all(commit.parents for commit in commits):
        return {checkpoint.tip: checkpoint.rank}
    from handover.chain.ranks import Ranks

    ranks = Ranks(checkpoint.ranks())
    lowest = (commit for commit in commits if below.issuperset(commit.parents))
    if any(ranks.of(commit.sha) is not None for commit in lowest):
        return None
    return {sha: ranks.of(sha) or 0 for sha in below}


def _recent_history(
    checkpoint: Checkpoint, found: History, since_commit: str | None, ranks: dict[str, int]
) -> RecentHistory:
    history.set_ranks(found, ranks)
    return RecentHistory(checkpoint, _in_order(checkpoint.commits + found.commits), since_commit)


def _in_order(commits: list[Commit]) -> list[Commit]:
    return sorted(commits, key=attrgetter("rank", "sha"))


def _lagging(commits: list[Commit], tip: str) -> str:
    """The first commit on the main line below the last LAG."""
    recent = {commit.sha: commit for commit in commits[len(commits) - LAG :]}
    while tip in recent and recent[tip].parents:
        tip = recent[tip].parents[0]
    return tip


def _split(commits: list[Commit], tips: list[str], point: str) -> tuple[list[Commit], list[Commit]]:
    """The ancestors of `point` with the checkpoint's own commits, and then the rest."""
    ancestors, frontier = {point}, set(tips)
    before, after, rest = [], [], list(commits)
    # Once the walk from the tips has only ancestors of `point` left, all older commits are such.
    while rest and not frontier <= ancestors:
        commit = rest.pop()
        frontier.discard(commit.sha)
        if commit.sha in ancestors or commit.is_checkpointed:
            ancestors.update(commit.parents)
            before.append(commit)
        else:
            frontier.update(commit.parents)
            after.append(commit)
    return rest + before[::-1], after[::-1]


def _extends(recent: RecentHistory, before: list[Commit], point: str) -> bool:
    """Whether `point` is a new commit that comes after all that was left unread."""
    base = recent.checkpoint.tip or recent.since_commit
    fresh = [commit for commit in before if not commit.is_checkpointed]
    return (
        bool(fresh)
        and fresh[-1].sha == point
        and (not base or any(base in commit.parents for commit in fresh))
    )
