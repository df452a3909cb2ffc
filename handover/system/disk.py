"""Files on disk: written whole or not at all."""

import errno
import os
from contextlib import suppress

from handover.base.errors import CannotJudge
from handover.base.text import SIZE_LIMIT
from handover.system import portable

_REFUSED = (errno.EROFS, errno.EACCES, errno.EPERM)


def read_file(path: str) -> bytes:
    """At most one byte past the limit, which is enough to refuse the file."""
    try:
        with open(path, "rb") as file:
            return file.read(SIZE_LIMIT + 1)
    except PermissionError:
        if os.path.isdir(path):  # as Windows reports it
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path) from None
        raise


def read_if_there(path: str) -> bytes | None:
    try:
        return read_file(path)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None


def write_file(path: str, data: bytes, *, mode: int | None = None, scratch: str | None = None) -> None:
    """`scratch` is a folder that keeps a killed run's temporary file out of the work tree."""
    if os.path.exists(path) and not os.path.isfile(path):  # such as /dev/stdout, which a rename would destroy
        raise CannotJudge(f"{path} is not a regular file", "name a file")
    folder = os.path.dirname(path) or "."
    os.makedirs(folder, exist_ok=True)
    if mode is None and os.path.exists(path):
        mode = os.stat(path).st_mode & 0o777
    if scratch:
        try:
            return _replace(path, data, mode, scratch)
        except OSError as error:
            if error.errno not in (errno.EXDEV, *_REFUSED):
                raise
    return _replace(path, data, mode, folder)


def create_file(path: str, data: bytes, *, mode: int | None, known_as: str) -> None:
    """A new file, to be renamed into place. An error names that place."""
    try:
        with open(path, "xb") as file:
            if mode is not None:
                os.chmod(path, mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        error.filename = known_as
        raise


def _replace(path: str, data: bytes, mode: int | None, folder: str) -> None:
    temporary = os.path.join(folder, f".handover-{os.urandom(6).hex()}.tmp")
    try:
        create_file(temporary, data, mode=mode, known_as=path)
        portable.replace(temporary, path)
    except OSError as error:
        error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def require_writable(folder: os.PathLike[str]) -> None:
    """Or, if it isn't there yet, the folder that it would be made in."""
    place = os.fspath(folder)
    while not os.path.exists(place):
        place = os.path.dirname(place)
    if not os.access(place, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), place)


def is_read_only(folder: str) -> bool:
    """By trying, since a sandbox may refuse what the permissions allow."""
    probe = os.path.join(folder, f".handover-{os.urandom(6).hex()}.tmp")
    try:
        open(probe, "xb").close()
    except OSError as error:
        return error.errno in _REFUSED
    os.unlink(probe)
    return False


def inside(top: str, path: str) -> str:
    """The place of a configured path, which no link may redirect."""
    full = os.path.normpath(os.path.join(os.path.realpath(top), path))
    if os.path.normcase(os.path.realpath(full)) != os.path.normcase(full):
        mend = "replace the link with a real file or folder, or change the path in .handover.yaml"
        raise CannotJudge(f"`{path}` leads through a link, which could leave the repository", mend)
    if os.path.isdir(full) and (spelt := portable.as_spelt(top, path)) != path:
        cause = f"`{path}` is spelt `{spelt}` on this disk, and to git that is another folder"
        raise CannotJudge(cause, f"rename it to `{path}`, or name `{spelt}` in .handover.yaml")
    return full
