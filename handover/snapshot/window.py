"""History as a settled part from the cache, and a window of the commits that came after it."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

from handover.core.config import Config
from handover.core.ledger import Ledger
from handover.core.settling import settle, still_holds
from handover.core.state import NOTHING_SETTLED, Commit, Place, Settled, Snapshot
from handover.core.timeline import Timeline
from handover.git import files
from handover.git.objects import Objects
from handover.git.repository import Repository
from handover.snapshot import cache, history
from handover.snapshot.store import Store

# A window longer than this is settled, all but its last LAG commits, which an amend or rebase may replace.
LONGEST = 200
LAG = 40


class Window(NamedTuple):
    settled: Settled
    # Oldest first, with those that `settled` keeps.
    commits: list[Commit]
    # `since`, if it is an ancestor.
    floor: str | None


class Windows:
    def __init__(self, repository: Repository, objects: Objects, store: Store) -> None:
        self._repository = repository
        self._objects = objects
        self._store = store
        # Every commit read so far, so that a range within a history isn't read again.
        self.commits: dict[str, Commit] = {}

    def read(
        self, revisions: list[str], config: Config, meanwhile: Callable[[], object] = tuple
    ) -> list[Commit]:
        commits = history.read_commits(self._repository, self._store, revisions, config.directory, meanwhile)
        self.commits.update({commit.sha: commit for commit in commits})
        return commits

    def cached(self, tips: list[str], config: Config) -> Iterator[Window]:
        """Shortest first."""
        since = self._since(config)
        for floor, settled in cache.recall(self._repository.common_dir):
            if floor not in (None, since) or not self._objects.commit(settled.tip):
                continue
            commits = self.read([*tips, *(f"^{sha}" for sha in (settled.tip, floor) if sha)], config)
            below = _below(tips, commits)
            if settled.tip not in below:
                continue
            if floor != since and since and any(self._repository.is_ancestor(since, tip) for tip in tips):
                continue
            ranks = _settled_ranks(settled, commits, below)
            if ranks is not None:
                yield _window(settled, commits, floor, ranks)

    def whole(self, tips: list[str], config: Config, meanwhile: Callable[[], object]) -> Window:
        floor = self._since(config)
        commits = self.read([*tips, f"^{floor}"], config, meanwhile) if tips and floor else []
        if floor and floor in _below(tips, commits):
            bottom = Commit(floor, [], config=self._store.config_blob(floor), is_floor=True)
            bottom.brought = history.handovers_in(self._repository, self._store, bottom)
            return _window(NOTHING_SETTLED, [bottom, *commits], floor, {})
        return _window(NOTHING_SETTLED, self.read(tips, config, meanwhile) if tips else [], None, {})

    def shortened(
        self, window: Window, tips: list[str], config: Config, fits: Callable[[Window], bool]
    ) -> Window:
        """A long window with most of it settled and cached, if that can be done."""
        if len(window.commits) - len(window.settled.commits) <= LONGEST:
            return window
        for point in dict.fromkeys((_lagging(window.commits, tips[0]), tips[0])):
            before, after = _split(window.commits, tips, point)
            if len(after) > LONGEST or not _extends(window, before, point):
                continue
            found = config.handovers_among(files.in_commit(self._repository, point, config.directory)())
            snapshot = Snapshot(Place.REVISION, config, before, found, self._store, settled=window.settled)
            settled = settle(Ledger(snapshot)) if still_holds(snapshot) else None
            if settled and fits(shorter := Window(settled, _in_order(settled.commits + after), window.floor)):
                cache.keep(self._repository.common_dir, window.floor, settled)
                return shorter
        return window

    def _since(self, config: Config) -> str | None:
        return self._objects.commit(config.since) if config.since else None


def _below(tips: list[str], commits: list[Commit]) -> set[str]:
    """The commits at which a walk stopped."""
    reached = {parent for commit in commits for parent in commit.parents}
    return reached.union(tips).difference([commit.sha for commit in commits])


def _settled_ranks(settled: Settled, commits: list[Commit], below: set[str]) -> dict[str, int] | None:
    """None if skewed clocks made git take a settled commit for a new one."""
    if below == {settled.tip} and all(commit.parents for commit in commits):
        return {settled.tip: settled.rank}
    timeline = Timeline(settled.timeline)
    lowest = (commit for commit in commits if below.issuperset(commit.parents))
    if any(timeline.rank_of(commit.sha) is not None for commit in lowest):
        return None
    return {sha: timeline.rank_of(sha) or 0 for sha in below}


def _window(settled: Settled, commits: list[Commit], floor: str | None, ranks: dict[str, int]) -> Window:
    history.set_ranks(commits, ranks)
    return Window(settled, _in_order(settled.commits + commits), floor)


def _in_order(commits: list[Commit]) -> list[Commit]:
    return sorted(commits, key=attrgetter("rank", "sha"))


def _lagging(commits: list[Commit], tip: str) -> str:
    """The first commit on the main line below the last LAG."""
    recent = {commit.sha: commit for commit in commits[len(commits) - LAG :]}
    while tip in recent and recent[tip].parents:
        tip = recent[tip].parents[0]
    return tip


def _split(commits: list[Commit], tips: list[str], point: str) -> tuple[list[Commit], list[Commit]]:
    """What is settled or leads to `point`, and the rest."""
    wanted, unwanted = {point}, set(tips)
    before, after, rest = [], [], list(commits)
    # Every commit leads to a tip, so once all paths down have met `point`'s, the rest is before it.
    while rest and not unwanted <= wanted:
        commit = rest.pop()
        unwanted.discard(commit.sha)
        if commit.sha in wanted or commit.is_settled:
            wanted.update(commit.parents)
            before.append(commit)
        else:
            unwanted.update(commit.parents)
            after.append(commit)
    return rest + before[::-1], after[::-1]


def _extends(window: Window, before: list[Commit], point: str) -> bool:
    """Whether `point` is a new commit that comes after all that the window left unread."""
    base = window.settled.tip or window.floor
    fresh = [commit for commit in before if not commit.is_settled]
    return (
        bool(fresh)
        and fresh[-1].sha == point
        and (not base or any(base in commit.parents for commit in fresh))
    )
