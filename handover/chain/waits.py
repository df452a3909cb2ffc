"""Which threads wait for which, by their `after` items."""

from collections.abc import Callable

from handover.document.entry import Entry
from handover.document.items import values_of

# A thread's latest entry, open or closing. None for a key that is unknown.
EntryOf = Callable[[str], Entry | None]


def awaited(key: str, entry_of: EntryOf) -> list[str]:
    """The threads that hold this one back. Each `after` follows any folds."""
    entry = entry_of(key)
    found = (unfinished(other, entry_of) for other in values_of("after", entry.items if entry else ()))
    return list(dict.fromkeys(filter(None, found)))


def cycle_through(key: str, entry_of: EntryOf) -> list[str] | None:
    """The keys from this one round to itself."""
    paths, seen = [[key]], set()
    for path in paths:
        for other in awaited(path[-1], entry_of):
            if other == key:
                return [*path, key]
            if other not in seen:
                seen.add(other)
                paths.append([*path, other])
    return None


def describe_cycle(cycle: list[str]) -> str:
    return f"{' after '.join(f'`{key}`' for key in cycle)}: none of them could ever start"


def unfinished(key: str | None, entry_of: EntryOf) -> str | None:
    """The open thread that a key stands for, through any folds."""
    passed = set()
    while key and key not in passed and (entry := entry_of(key)):
        if entry.is_open:
            return key
        passed.add(key)
        key = entry.folded_into
    return None
