"""What each tip has that the default branch lacks. It is cached, and brought up to date as that moves."""

import marshal
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from handover.chain.closing import asks_to_close
from handover.chain.commit import Commit
from handover.chain.view import View
from handover.git import walk
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader
from handover.stories.elsewhere.landing import Arrivals, Marks, Weighed, marks_of, names_of
from handover.stories.elsewhere.pieces import Effort, Piece, PieceReader, efforts_of

_CACHE = "branches"


class Unlanded(NamedTuple):
    """Most runs need only `efforts`, so the rest is kept small or packed."""

    # The fields of each Effort.
    efforts: list[tuple[Any, ...]]
    # When the tip was committed.
    time: int
    # Its first commits, which any merge of it brings; and the default branch's commits that it rests on.
    roots: tuple[str, ...]
    ties: tuple[str, ...]
    # Its paths and keys. None until it has been weighed against the default branch's patches.
    names: tuple[str, ...] | None
    packed: bytes
    # The time of its first piece that has not been weighed.
    since: int = 0
    # For each line that a landing threw away: its key, whether it closes, its commit and time, the landing.
    lost: tuple[tuple[str, bool, str, int, str], ...] = ()

    @property
    def weighed(self) -> Weighed:
        pieces, marks = marshal.loads(self.packed)
        return Weighed([Piece(*piece) for piece in pieces], [Marks(*one) for one in marks], self.time)

    def holding(self, pieces: list[Piece], marks: list[Marks] | None = None) -> "Unlanded":
        efforts = [tuple(effort) for effort in efforts_of(pieces)]
        names = {name for pair in zip(pieces, marks or (), strict=False) for name in names_of(*pair)}
        packed = marshal.dumps(([tuple(piece) for piece in pieces], [tuple(one) for one in marks or ()]))
        return self._replace(efforts=efforts, names=None if marks is None else tuple(names), packed=packed)

    def without(self, landed: dict[str, Commit]) -> "Unlanded":
        """What is left must be weighed afresh, since a later squash would hold only that."""
        pieces = [piece for piece in self.weighed.pieces if piece.sha not in landed]
        lost = [
            (key, key in piece.closes, piece.sha, piece.time, landing.sha)
            for piece in self.weighed.pieces
            if (landing := landed.get(piece.sha))
            for key in piece.keys
            if key not in (asks_to_close(landing) if key in piece.closes else landing.keys)
        ]
        ties = {*self.ties, *(landing.sha for landing in landed.values())}
        since = min((piece.time for piece in pieces), default=0)
        return self.holding(pieces)._replace(ties=tuple(ties), since=since, lost=(*self.lost, *lost))


class Branches:
    """`bases` are the tips of the default branch, here and on any remote."""

    def __init__(self, reader: Reader, here: View, tips: set[str], bases: list[str]) -> None:
        self._reader, self._repository, self._bases = reader, reader.repository, bases
        config = reader.config
        self._terms = (config.directory, config.since, self._repository.shallow_boundary)
        stored = values.recall(self._repository.common_dir, _CACHE)
        terms, old_bases, known = stored if isinstance(stored, tuple) else (None, [], {})
        is_usable = terms == self._terms and (
            old_bases == bases or all(map(reader.objects.commit, old_bases))
        )
        self.by_tip: dict[str, Unlanded] = {
            tip: Unlanded._make(row) for tip, row in known.items() if is_usable
        }
        self._is_changed = old_bases != bases
        if self.by_tip and old_bases != bases:
            self._follow(old_bases)
        # A branch that has moved mostly builds on its last tip, and history behind that need not be walked.
        former = {tip: self.by_tip.pop(tip) for tip in self.by_tip.keys() - tips}
        if unread := sorted(tips - self.by_tip.keys()):
            older = [piece for one in former.values() for piece in one.weighed.pieces]
            self._read(PieceReader(reader, here, unread, [*bases, *former], older), unread, former)

    def settle(self, matters: Callable[[str, Unlanded], bool]) -> None:
        """Weighs each branch that matters, which is the costly part, and then leaves out what HEAD has."""
        by_tip = self.by_tip
        while tips := [
            tip for tip, one in by_tip.items() if one.names is None and one.efforts and matters(tip, one)
        ]:
            self._weigh(tips)
        if self._is_changed:
            plain = {tip: tuple(one) for tip, one in by_tip.items()}
            values.keep(self._repository.common_dir, _CACHE, (self._terms, self._bases, plain))
        own = [sha for sha in self._reader.parents if sha not in self._bases]
        if own and any(one.names is not None for one in by_tip.values()):
            commits = self._only_in(own, self._bases)
            self._land(commits)
            shas = {commit.sha: commit for commit in commits}
            for tip, one in by_tip.items():
                by_tip[tip] = one if shas.keys().isdisjoint(one.roots) else one.without(shas)

    def _only_in(self, these: list[str], others: Iterable[str], *options: str) -> list[Commit]:
        return walk.messages(self._repository, [*options, *these, *(f"^{sha}" for sha in others)])

    def _follow(self, old_bases: list[str]) -> None:
        arrived = self._only_in(self._bases, old_bases)
        new = {commit.sha for commit in arrived}
        is_advance = {p for commit in arrived for p in commit.parents}.union(self._bases).issuperset(
            old_bases
        )
        gone = set() if is_advance else {commit.sha for commit in self._only_in(old_bases, self._bases)}
        self.by_tip = {
            tip: one
            for tip, one in self.by_tip.items()
            if new.isdisjoint(one.roots) and gone.isdisjoint(one.ties)
        }
        self._land(arrived)

    def _read(self, reader: PieceReader, tips: list[str], former: dict[str, Unlanded]) -> None:
        earlier = former | {piece.sha: one for one in former.values() for piece in one.weighed.pieces}
        weighed = {sha for sha, one in earlier.items() if one.names is not None}
        for tip in tips:
            pieces = reader.pieces_of(tip)
            shas = {piece.sha for piece in pieces}
            roots = tuple(piece.sha for piece in pieces if shas.isdisjoint(piece.parents))
            ties = {parent for piece in pieces for parent in piece.parents} - shas or {tip}
            ties.update(*{earlier[sha].ties for sha in (*shas, *ties) if sha in earlier})
            times = [piece.time for piece in pieces if piece.sha not in weighed] or [
                p.time for p in pieces[-1:]
            ]
            lost = dict.fromkeys(
                line for sha in sorted({*shas, *ties} & earlier.keys()) for line in earlier[sha].lost
            )
            empty = Unlanded([], 0, roots, tuple(ties), None, b"", min(times, default=0), tuple(lost))
            self.by_tip[tip] = empty.holding(pieces)
        for tip, time in walk.commit_times(
            self._repository, (tip for tip in tips if self.by_tip[tip].efforts)
        ).items():
            self.by_tip[tip] = self.by_tip[tip]._replace(time=time)
        self._is_changed = True

    def _weigh(self, tips: list[str]) -> None:
        branches = [self.by_tip[tip].weighed.pieces for tip in tips]
        spans = []
        for tip, pieces, marks in zip(tips, branches, marks_of(self._repository, branches), strict=True):
            one = self.by_tip[tip] = self.by_tip[tip].holding(pieces, marks)
            spans.append((min(one.time, one.since), one.time))
        since = [self._reader.config.since] if self._reader.config.since else []
        options = ("--date-order", "--ignore-missing", f"--max-age={min(spans)[0]}")
        self._drop(Arrivals(self._repository, self._only_in(self._bases, since, *options), spans), tips)
        self._is_changed = True

    def _land(self, commits: list[Commit]) -> None:
        if commits and any(one.names for one in self.by_tip.values()):
            self._drop(Arrivals(self._repository, commits, None), list(self.by_tip))

    def _drop(self, arrivals: Arrivals, tips: list[str]) -> None:
        tips = [tip for tip in tips if arrivals.may_hold(self.by_tip[tip].names or ())]
        for tip, landed in zip(
            tips, arrivals.landings([self.by_tip[tip].weighed for tip in tips]), strict=True
        ):
            if landed:
                self.by_tip[tip] = self.by_tip[tip].without(landed)


def efforts_in(unlanded: Unlanded) -> Iterable[Effort]:
    return map(Effort._make, unlanded.efforts)
