"""Whether a branch's commits have landed under other ids: picked, rebased or squashed."""

import heapq
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from handover.chain.commit import Commit
from handover.git import patches, walk
from handover.git.repository import Repository
from handover.stories.elsewhere.pieces import Piece

# A patch is known by so many of its lines, and of its paths.
_SAMPLE = 32
# Only so many of a branch's first commits, and its last, are looked for at the top of a squash.
_SQUASH_TOPS = 100
# How far past a commit to look for its landing: in all commits, and in those with one of its paths or keys.
_WINDOW, _NEARBY = 2000, 30
# How much of a branch a squash must hold, since a review may have changed some of it.
_MOST = 0.75


class Marks(NamedTuple):
    """Samples of one piece's lines. A line that is removed is negative."""

    paths: tuple[str, ...]
    own: tuple[int, ...]
    # Those of all the pieces up to this one, and the part of them that is this one's.
    so_far: tuple[int, ...]
    lasting: tuple[int, ...]


def marks_of(repository: Repository, branches: list[list[Piece]]) -> list[list[Marks]]:
    shas = {piece.sha for pieces in branches for piece in pieces if not piece.parents[1:]}
    changes = walk.changes_of(repository, shas)
    joins = {path for pieces in branches for piece in pieces for path in piece.joins}
    nets = patches.net_lines(repository, changes, joins)

    def marks(pieces: list[Piece]) -> Iterator[Marks]:
        total: Counter[int] = Counter()
        for number, piece in enumerate(pieces, 1):
            net = nets.get(piece.sha, Counter())
            total.update(net)
            whole = _signed(total) if number <= _SQUASH_TOPS or number == len(pieces) else set()
            paths = dict.fromkeys([*piece.added, *(path for path, *_ in changes.get(piece.sha, ()))])
            yield Marks(
                tuple(paths)[:_SAMPLE], _sample(_signed(net)), _sample(whole), _sample(_signed(net) & whole)
            )

    return [list(marks(pieces)) for pieces in branches]


def _signed(net: Counter[int]) -> set[int]:
    return {line if more > 0 else ~line for line, more in net.items() if more}


def _sample(lines: set[int]) -> tuple[int, ...]:
    return tuple(heapq.nsmallest(_SAMPLE, lines, key=abs))


class Weighed(NamedTuple):
    pieces: list[Piece]
    marks: list[Marks]
    # When its tip was committed. An author's clock may be far ahead.
    time: int


class Arrivals:
    """Commits that may be copies of a branch's work. `commits` has no parent before its child."""

    def __init__(
        self, repository: Repository, commits: list[Commit], spans: Iterable[tuple[int, int]] | None
    ) -> None:
        """With `spans`, the first and last time of each branch's work, only the commits near them count."""
        self._repository = repository
        self._place = {commit.sha: place for place, commit in enumerate(commits)}
        ordered = sorted((commit for commit in reversed(commits) if not commit.parents[1:]), key=_time)
        near = ordered if spans is None else _within(ordered, spans)
        changes = walk.changes_of(repository, (commit.sha for commit in near))
        self._paths = {sha: {path for path, *_ in changed} for sha, changed in changes.items()}
        # By path and by key, oldest first.
        self._index: dict[str, list[Commit]] = defaultdict(list)
        for commit in ordered:
            for name in (*self._paths.get(commit.sha, ()), *map(_as_name, commit.keys)):
                self._index[name].append(commit)

    def may_hold(self, names: Iterable[str]) -> bool:
        return not self._index.keys().isdisjoint(names)

    def landings(self, branches: list[Weighed]) -> list[dict[str, Commit]]:
        """For each branch, the pieces that have landed, each with the commit that brought it."""
        candidates = list(map(self._candidates, branches))
        nets = patches.net_lines(self._repository, {commit.sha for some in candidates for commit in some})
        lines = {sha: _signed(net) for sha, net in nets.items()}
        return [
            {sha: c for c in some for sha in self._held_by(c, lines.get(c.sha, set()), branch)}
            for branch, some in zip(branches, candidates, strict=True)
        ]

    def _candidates(self, branch: Weighed) -> list[Commit]:
        # What the branch forked from can't have come from it.
        fork = min(
            (self._place[p] for p in branch.pieces[0].parents if p in self._place), default=len(self._place)
        )
        likeness: Counter[Commit] = Counter()
        for piece, marks in zip(branch.pieces, branch.marks, strict=True):
            for name in names_of(piece, marks):
                commits = self._index.get(name, [])
                start = bisect_left(commits, min(piece.time, branch.time), key=_time)
                likeness.update(c for c in commits[start : start + _NEARBY] if self._place[c.sha] < fork)
        return [commit for commit, _ in likeness.most_common(_NEARBY + 2 * len(branch.pieces))]

    def _held_by(self, commit: Commit, lines: set[int], branch: Weighed) -> Iterator[str]:
        paths = self._paths.get(commit.sha, set())
        for top, (piece, marks) in enumerate(zip(branch.pieces, branch.marks, strict=True), 1):
            is_later = commit.time >= min(piece.time, branch.time)
            if marks.so_far:
                has_top = _share(marks.lasting, lines) >= 0.5 if marks.lasting else is_later
                is_squash = has_top and _share(marks.so_far, lines) >= _MOST
            else:  # with no patch to go by, it must quote the commit
                is_squash = is_later and piece.subject != commit.subject and piece.subject in commit.message
            if is_squash or not paths.isdisjoint(piece.added):
                yield from (below.sha for below in branch.pieces[:top])
            elif _share(marks.own, lines) == 1 or (
                (commit.time, commit.email, commit.subject, commit.keys)
                == (piece.time, piece.email, piece.subject, piece.keys)
                and (not marks.paths or not paths.isdisjoint(marks.paths))
            ):
                yield piece.sha


def names_of(piece: Piece, marks: Marks) -> tuple[str, ...]:
    """What a copy of it would have too: its paths, and its keys unless a squash threw those away."""
    return *marks.paths, *map(_as_name, piece.keys)


def _as_name(key: str) -> str:
    return f"/{key}"  # which no path is


def _time(commit: Commit) -> int:
    return commit.time


def _share(sample: tuple[int, ...], lines: set[int]) -> float:
    return len(lines.intersection(sample)) / len(sample) if sample else 0


def _within(ordered: list[Commit], spans: Iterable[tuple[int, int]]) -> list[Commit]:
    near: list[Commit] = []
    done = 0
    for first, last in sorted(spans):
        end = bisect_left(ordered, last, key=_time) + _WINDOW
        near += ordered[max(done, bisect_left(ordered, first, key=_time)) : end]
        done = max(done, end)
    return near
