"""Which files anything is known about, and what each session was told: all that a silent hook needs."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from handover.git.layout import common_dir_of, git_dir_of
from handover.snapshot.cache import values
from handover.system import portable

_INDEX = "recall"
_TOLD = "recalled"
_SESSIONS_KEPT = 20
# In a tool's arguments: the fields that hold a path, and those that hold a command or a patch.
_PATH_FIELDS = ("file_path", "filePath", "notebook_path", "absolute_path", "path")
_SCRIPT_FIELDS = ("command", "cmd", "input", "patch", "patchText")
_LONGEST_SCRIPT = 20_000


def matches(glob: str, path: str) -> bool:
    """A folder stands for all that is in it, and a bare name for such a file in any folder."""
    glob = glob.removeprefix("./").rstrip("/")
    return path == glob or any(
        fnmatchcase(path, one) for one in (glob, f"{glob}/*", *([] if "/" in glob else [f"*/{glob}"]))
    )


def touched(event: dict[str, object], top: str) -> list[str]:
    """The paths that a tool's arguments may name, from the top of the work tree."""
    cwd = event.get("cwd")
    start, top = cwd if isinstance(cwd, str) else top, os.path.realpath(top)
    start = os.path.realpath(start)
    named = dict.fromkeys(_names_in(event.get("tool_input") or event.get("toolArgs")))
    places = (os.path.realpath(name) if os.path.isabs(name) else os.path.join(start, name) for name in named)
    return list(filter(None, (_as_git_names(place, top) for place in places if os.path.isfile(place))))


def _as_git_names(place: str, top: str) -> str | None:
    """The file may be in another worktree of this clone."""
    folder = os.path.dirname(os.path.normpath(place))
    while folder not in (top, os.path.dirname(folder)) and not os.path.lexists(f"{folder}/.git"):
        folder = os.path.dirname(folder)
    if folder != top and os.path.realpath(common_dir_of(folder)) != os.path.realpath(common_dir_of(top)):
        folder = top
    return portable.path_within(folder, place)


def _names_in(arguments: object) -> Iterator[str]:
    fields = arguments if isinstance(arguments, dict) else {"input": arguments}
    yield from (one for one in map(fields.get, _PATH_FIELDS) if isinstance(one, str) and "\0" not in one)
    for script in filter(None, map(fields.get, _SCRIPT_FIELDS)):
        yield from re.findall(r"[\w./@+-]+", str(script)[:_LONGEST_SCRIPT])


def keep_index(git_dir: str, paths: Iterable[str], globs: Iterable[str], sources: Iterable[str]) -> None:
    """It holds until one of the files or folders in `sources` changes."""
    index = (set(paths), set(globs), _stamps(sources))
    if index != values.load(git_dir, _INDEX):
        values.save(git_dir, _INDEX, index)


def drop_index(git_dir: str) -> None:
    values.discard(os.path.join(git_dir, values.FOLDER, _INDEX))


def may_have_news(event: dict[str, object], top: str) -> bool:
    """False only where that is certain."""
    if not (paths := touched(event, top)):
        return False
    git_dir = git_dir_of(top)
    index = values.load(git_dir, _INDEX)
    if not isinstance(index, tuple) or index[2] != _stamps(index[2]):
        return True
    known = [path for path in paths if path in index[0] or any(matches(glob, path) for glob in index[1])]
    return bool(known) and not told(git_dir, session_of(event)).issuperset(known)


def _stamps(paths: Iterable[str]) -> dict[str, tuple[int, int] | None]:
    stats = {path: os.stat(path) if os.path.exists(path) else None for path in paths}
    return {path: (stat.st_size, stat.st_mtime_ns) if stat else None for path, stat in stats.items()}


def session_of(event: dict[str, object]) -> str:
    return str(event.get("conversation_id") or event.get("sessionId") or event.get("session_id"))


def told(git_dir: str, session: str) -> set[str | int]:
    """The checksum of each text that the session was given, and each path of which it has had them all."""
    return set(_sessions(git_dir).get(session, ()))


def keep_told(git_dir: str, session: str, marks: set[str | int]) -> None:
    others = [pair for pair in _sessions(git_dir).items() if pair[0] != session]
    values.save(git_dir, _TOLD, dict([*others[-_SESSIONS_KEPT:], (session, marks)]))


def _sessions(git_dir: str) -> dict[str, set[str | int]]:
    stored = values.load(git_dir, _TOLD)
    return stored if isinstance(stored, dict) else {}
