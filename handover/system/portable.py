"""What Python leaves different between Linux, macOS and Windows. It is light enough for the commit hook."""

import errno
import os
import sys
import time

# How long to wait for another program to let go of a file, in seconds.
PATIENCE = 2.0

_NAMES = sys.getfilesystemencoding()
# Windows' codes for "access is denied" and "used by another process".
_IN_USE = (5, 32)


def set_up_output() -> None:
    """UTF-8 with plain newlines. Into a pipe, Windows would write its old code page and CRLF."""
    for stream in (sys.stdout, sys.stderr):
        if stream:
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    if sys.platform == "win32":
        from handover.base import shell

        shell.prefers_double_quotes = True


def is_closed_pipe(error: BaseException | None) -> bool:
    is_windows_way = sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL
    return isinstance(error, BrokenPipeError) or (is_windows_way and not getattr(error, "filename", None))


def decoded(data: bytes) -> str:
    """What git printed. On Windows, `os.fsdecode` raises unless that is UTF-8."""
    return data.decode(_NAMES, "surrogateescape")


def encoded(name: str) -> bytes:
    """The bytes that `decoded` was given."""
    return name.encode(_NAMES, "surrogateescape")


def path_from(start: str, path: str) -> str:
    """With git's slashes. It is absolute if it is on another drive."""
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:
        return os.path.abspath(path).replace(os.sep, "/")


def path_within(top: str, path: str) -> str | None:
    """As git names it, or None if it is not at or under `top`."""
    way = path_from(top, path)
    return None if os.path.isabs(way) or way.partition("/")[0] == ".." else way


def as_spelt(top: str, path: str) -> str:
    """Where names ignore case, `handovers` may lead to `Handovers`, which to git is another path."""
    parts: list[str] = []
    for part in path.split("/"):
        folder = os.path.join(top, *parts)
        # The second look spares a listing where case counts.
        if all(os.path.lexists(os.path.join(folder, name)) for name in (part, part.swapcase())):
            names = os.listdir(folder)
            if part not in names:
                part = next((name for name in names if name.lower() == part.lower()), part)
        parts.append(part)
    return "/".join(parts)


def replace(source: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    _once_free(source, target)


def remove(path: str | os.PathLike[str]) -> None:
    _once_free(path, None)


def _once_free(path: str | os.PathLike[str], target: str | os.PathLike[str] | None) -> None:
    """Windows won't move a file that is open, and a reader or a virus scanner may have it for a moment."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return os.replace(path, target) if target else os.unlink(path)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
            if time.monotonic() > deadline:
                error.strerror = "another program has it open, or it is read-only"
                raise
        time.sleep(0.02)
