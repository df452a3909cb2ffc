"""Where two lines of history parted."""

from collections.abc import Iterable

from handover.snapshot.reader import Reader


def fork_from_default(reader: Reader) -> str | None:
    """Where this branch left the default one. None on the default branch itself."""
    default = reader.default_branch
    if not reader.parents or reader.repository.branch == default.name:
        return None
    return latest(reader, (fork_of(reader, branch.tip, reader.parents[0]) for branch in default.everywhere))


def fork_of(reader: Reader, one: str, other: str) -> str | None:
    return next(iter(reader.repository.merge_bases(one, other)), None)


def latest(reader: Reader, shas: Iterable[str | None]) -> str | None:
    found = None
    for sha in filter(None, shas):
        if found is None or not reader.repository.is_ancestor(sha, found):
            found = sha
    return found
