"""The names that files have now, so that a lesson goes along when its file is renamed."""

import os
from collections.abc import Callable
from functools import cache

from handover.git import files, renames
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader

_CACHE = "renamed"


def present_names(reader: Reader, paths: set[str], earliest: Callable[[], int]) -> dict[str, str]:
    """For those of the paths that were renamed. `earliest` gives the time before which none was."""
    repository = reader.repository
    committed = cache(lambda: files.in_commit(repository, reader.parents[0])())

    def is_on_disk(path: str) -> bool:
        return os.path.lexists(f"{repository.top}/{path}")

    def is_gone(path: str) -> bool:
        return not is_on_disk(path) and path not in committed()

    stored = values.load(repository.git_dir, _CACHE)
    # A file that was deleted has the name None.
    before: dict[str, str | None] = stored if isinstance(stored, dict) else {}
    missing = [path for path in paths if reader.parents and not is_on_disk(path) and _is_a_files_name(path)]
    names = {path: before[path] for path in missing if path in before}
    names = {path: name for path, name in names.items() if name is None or not is_gone(name)}
    following = {path: path for path in missing if path not in names and is_gone(path)}
    names |= dict.fromkeys(following)
    asked: set[str] = set()
    while fresh := set(following.values()) - asked:
        asked |= fresh
        moved = renames.next_names(repository, reader.parents[0], set(following.values()), earliest())
        following = {path: moved[name] for path, name in following.items() if name in moved}
        names |= {path: name for path, name in following.items() if not is_gone(name)}
        following = {path: name for path, name in following.items() if is_gone(name)}
    if names != before:
        values.save(repository.git_dir, _CACHE, names)
    return {path: name for path, name in names.items() if name}


def _is_a_files_name(path: str) -> bool:
    """A note's `paths` may hold anything, and one that git refuses would cost the other answers."""
    return path.isprintable() and "*" not in path and {"", ".", ".."}.isdisjoint(path.split("/"))
