"""The projects on this machine, each under a name that stays, since other projects' threads wait by it."""

import os
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from handover.base import keys
from handover.base.errors import CannotJudge
from handover.git import clones
from handover.git.repository import Repository
from handover.git.urls import plain_url
from handover.snapshot.cache import values
from handover.snapshot.project import Project, find_project, settings_stamp
from handover.system import disk, portable

_CACHE = "registered"


class Registered(NamedTuple):
    name: str
    # The top of one of its work trees.
    path: str


def every_project() -> list[Registered]:
    return [Registered(name, path) for name, (path, _) in _entries().items()]


def add(project: Project) -> None:
    """It never fails. The clones of one origin are one project, at the first path that is still there."""
    with suppress(CannotJudge, OSError):
        code = project.code
        if code.has_work_tree and values.writable and project.is_set_up and not _is_known_to_be_listed(code):
            file, path = _add(project)
            values.save(code.common_dir, _CACHE, (file, path, _stamp(code, file)))


def forget(name: str) -> bool:
    """Returns whether there was such a project."""
    if name not in _entries():
        return False
    portable.remove(os.path.join(_folder(), name))
    return True


def _is_known_to_be_listed(code: Repository) -> bool:
    """Every `boot` asks, and the full answer takes git, a lock and a slow import."""
    known = values.load(code.common_dir, _CACHE)
    if not isinstance(known, tuple):
        return False
    file, path, stamp = known
    return stamp == _stamp(code, file) and os.path.exists(os.path.join(path, ".git"))


def _stamp(code: Repository, file: str) -> tuple[object, ...]:
    homes = os.path.expanduser("~"), os.environ.get("XDG_DATA_HOME")
    return code.common_dir, settings_stamp(code), homes, disk.read_if_there(file)


def _add(project: Project) -> tuple[str, str]:
    """Returns its entry's file, and the path that it is listed at."""
    from handover.snapshot.private import owner_only
    from handover.system.locks import locked

    common, path = project.code.common_dir, _main_work_tree(project)
    origin = plain_url(clones.origin_url(common), common)
    with owner_only():
        os.makedirs(_folder(), exist_ok=True)
        with locked(_folder()):
            entries = _entries()
            same = (
                name
                for name, (its_path, its_origin) in entries.items()
                if its_path == path or its_origin == (origin or common)
            )
            name = next(same, None) or _free_name(origin or path, entries)
            if name in entries and entries[name][0] != path and _is_a_project(entries[name][0]):
                path = entries[name][0]
            file = os.path.join(_folder(), name)
            if entries.get(name) != (path, origin or common):
                disk.write_file(file, portable.encoded(f"{path}\0{origin or common}"))
    return file, path


def _main_work_tree(project: Project) -> str:
    """A linked one may soon be removed."""
    main, name = os.path.split(project.code.common_dir)
    return main if name == ".git" and main != project.code.top and _is_a_project(main) else project.code.top


def _is_a_project(path: str) -> bool:
    try:
        return (
            os.path.exists(os.path.join(path, ".git"))
            and find_project(Repository(path, is_elsewhere=True)).is_set_up
        )
    except CannotJudge:
        return False


def _free_name(place: str, taken: dict[str, tuple[str, str]]) -> str:
    """It has a key's shape, so that it can stand before one."""
    last = os.path.basename(place)
    stem = keys.as_key(last[:40]) or keys.slug(last, 40) or "project"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def _entries() -> dict[str, tuple[str, str]]:
    """By name: each one's path, and its origin or else its git directory. Each has a file of its own."""
    found = {}
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in filter(keys.as_key, sorted(os.listdir(_folder()))):
            path, _, origin = portable.decoded(
                disk.read_if_there(os.path.join(_folder(), name)) or b""
            ).partition("\0")
            found[name] = path, origin
    return found


def _folder() -> str:
    import platformdirs

    return os.path.join(platformdirs.user_data_dir("handover", appauthor=False), "projects")
