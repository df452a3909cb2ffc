"""The order of handovers, which comes from `follows` alone."""

from collections.abc import Iterable, Mapping
from functools import cached_property


class Chain:
    def __init__(self, follows: Mapping[str, tuple[str, ...]]) -> None:
        self.follows = follows

    @cached_property
    def heads(self) -> list[str]:
        return sorted(set(self.follows).difference(*self.follows.values()))

    @cached_property
    def _walk(self) -> tuple[list[str], list[tuple[str, str]]]:
        order: list[str] = []
        loops: list[tuple[str, str]] = []
        done: dict[str, bool] = {}
        follows = self.follows
        for root in sorted(follows):
            if root in done:
                continue
            done[root] = False
            stack = [(root, iter(follows[root]))]
            while stack:
                name, earlier = stack[-1]
                for other in earlier:
                    if other not in done and other in follows:
                        done[other] = False
                        stack.append((other, iter(follows[other])))
                        break
                    if done.get(other) is False:
                        loops.append((name, other))
                else:
                    done[name] = True
                    order.append(name)
                    stack.pop()
        return order, loops

    @property
    def order(self) -> list[str]:
        """Every id, each after those that it follows."""
        return self._walk[0]

    @property
    def loops(self) -> list[tuple[str, str]]:
        """One link of each cycle."""
        return self._walk[1]

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.order)}

    @cached_property
    def _reach(self) -> dict[str, int]:
        """For each id, one bit for itself and for everything before it."""
        reach: dict[str, int] = {}
        for index, name in enumerate(self.order):
            mask = 1 << index
            for other in self.follows[name]:
                mask |= reach.get(other, 0)
            reach[name] = mask
        return reach

    def leads_to(self, earlier: str, later: str) -> bool:
        """Whether `later` is `earlier` or follows it, however indirectly."""
        return bool(self._reach[later] >> self.position[earlier] & 1)

    def behind(self, names: Iterable[str], but_not: Iterable[str] = ()) -> list[str]:
        """The ids that lead to one of `names` and to none of `but_not`, in order."""
        mask = 0
        for name in names:
            mask |= self._reach.get(name, 0)
        for name in but_not:
            mask &= ~self._reach.get(name, 0)
        return [name for name, bit in zip(self.order, reversed(f"{mask:b}"), strict=False) if bit == "1"]

    def last_of(self, names: Iterable[str]) -> list[str]:
        """Those of `names` that no other of them follows."""
        distinct = set(names)
        if len(distinct) < 2:
            return list(distinct)
        last, passed = [], 0
        for name in sorted(distinct, key=self.position.__getitem__, reverse=True):
            if not passed >> self.position[name] & 1:
                last.append(name)
                passed |= self._reach[name]
        return sorted(last)
