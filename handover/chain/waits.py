"""Which threads wait for which, by their `after` items."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from handover.chain.links import Chain
from handover.document.entry import Entry
from handover.document.items import values_of

# A thread's latest entry, open or closing. None for a key that is unknown.
EntryOf = Callable[[str], Entry | None]

_LONGEST_TOLD = 12


def awaited(key: str, entry_of: EntryOf) -> list[str]:
    """The threads that hold this one back. Each `after` follows any folds."""
    entry = entry_of(key)
    found = (unfinished(other, entry_of) for other in values_of("after", entry.items if entry else ()))
    return list(dict.fromkeys(filter(None, found)))


def all_awaited(key: str, entry_of: EntryOf) -> dict[str, bool]:
    """Each thread that this one waits for, directly or not, and whether it is done. A fold is not that."""
    found: dict[str, bool] = {}
    seen, waiting = {key}, [key]
    for entry in map(entry_of, waiting):
        heir = entry and entry.folded_into
        if entry and entry.key != key and not (heir and entry_of(heir)):
            found[entry.key] = not entry.is_open
        for other in [heir] if heir else values_of("after", entry.items if entry else ()):
            waiting += [] if other in seen else [other]
            seen.add(other)
    return found


def cycles(keys: list[str], entry_of: EntryOf) -> Iterator[list[str]]:
    """For each knot of threads that wait for each other, the way from the first of `keys` round to itself."""
    waits = cache(partial(awaited, entry_of=cache(entry_of)))
    knots, told = _knots(keys, waits), set()
    for key in (key for key in keys if knots[key] not in told):
        told.add(knots[key])
        came_from, reached = {key: key}, [key]
        for one in reached:
            if key in waits(one):
                way = [key, one]
                while way[-1] != key:
                    way.append(came_from[way[-1]])
                yield way[::-1]
                break
            for other in waits(one):
                if other not in came_from and knots[other] == knots[key]:
                    came_from[other] = one
                    reached.append(other)


def _knots(keys: list[str], waits: Callable[[str], list[str]]) -> dict[str, str]:
    """The strongly connected components, each named by one member. No gate may pay for networkx."""
    finished = Chain(_reachable(keys, waits)).order
    waiters: dict[str, list[str]] = {key: [] for key in finished}
    for key in finished:
        for other in waits(key):
            waiters[other].append(key)
    knots: dict[str, str] = {}
    for root in reversed(finished):
        stack = [root]
        while stack:
            if (key := stack.pop()) not in knots:
                knots[key] = root
                stack += waiters[key]
    return knots


def _reachable(keys: list[str], waits: Callable[[str], list[str]]) -> dict[str, tuple[str, ...]]:
    links, stack = {}, list(keys)
    while stack:
        if (key := stack.pop()) not in links:
            links[key] = tuple(waits(key))
            stack += links[key]
    return links


def describe_cycle(cycle: list[str]) -> str:
    names = [f"`{key}`" for key in cycle]
    shown = names if len(names) <= _LONGEST_TOLD else [*names[:3], f"{len(names) - 5} more", *names[-2:]]
    return f"{' after '.join(shown)}: none of them could ever start"


def unfinished(key: str | None, entry_of: EntryOf) -> str | None:
    """The open thread that a key stands for, through any folds."""
    passed = set()
    while key and key not in passed and (entry := entry_of(key)):
        if entry.is_open:
            return key
        passed.add(key)
        key = entry.folded_into
    return None
