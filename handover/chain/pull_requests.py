"""Which pull request brought each commit, as far as the messages of merges and squashes say."""

import heapq
from array import array
from collections.abc import Callable, Iterator

from handover.chain.commit import Commit
from handover.message.forge_shapes import pull_request_in


class PullRequests:
    """By the rows of a timeline, where each commit comes after its parents. A column has -1 for none."""

    def __init__(self, frozen: tuple[bytes, ...] | None) -> None:
        self._firsts, self._seconds, self._numbers = (array("i", part) for part in frozen or (b"",) * 3)

    def frozen(self) -> tuple[bytes, ...]:
        return self._firsts.tobytes(), self._seconds.tobytes(), self._numbers.tobytes()

    @property
    def any(self) -> bool:
        return self._numbers.count(-1) < len(self._numbers)

    def number_of(self, row: int) -> int | None:
        return None if self._numbers[row] < 0 else self._numbers[row]

    def add(self, commits: list[Commit], row_of_older: Callable[[str], int]) -> None:
        rows = {commit.sha: row for row, commit in enumerate(commits, len(self._numbers))}
        for commit in commits:
            first, second, *_ = [*(rows[p] if p in rows else row_of_older(p) for p in commit.parents), -1, -1]
            number = pull_request_in(commit.message, is_merge=len(commit.parents) > 1)
            self._firsts.append(first)
            self._seconds.append(second)
            self._numbers.append(-1 if number is None else number)
            # A commit belongs to the first request that took it, not to a later one that took that branch.
            if number is not None and second >= 0:
                for row in self._only_behind(second, first):
                    if self._numbers[row] < 0:
                        self._numbers[row] = number

    def _only_behind(self, tip: int, other: int) -> Iterator[int]:
        is_own, waiting, own = {tip: True, other: False}, sorted([-tip, -other]), int(tip != other)
        while own:
            row = -heapq.heappop(waiting)
            if is_own[row]:
                own -= 1
                yield row
            for parent in (parent for parent in (self._firsts[row], self._seconds[row]) if parent >= 0):
                if parent not in is_own:
                    heapq.heappush(waiting, -parent)
                own -= is_own.get(parent, False)
                is_own[parent] = is_own.get(parent, True) and is_own[row]
                own += is_own[parent]
