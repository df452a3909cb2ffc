"""Files on disk: written whole or not at all."""

import errno
import os
from contextlib import suppress

from handover.base.errors import CannotJudge
from handover.base.text import SIZE_LIMIT

_REFUSED = (errno.EROFS, errno.EACCES, errno.EPERM)


def read_file(path: str) -> bytes:
    """At most one byte past the limit, which is enough to refuse the file."""
    with open(path, "rb") as file:
        return file.read(SIZE_LIMIT + 1)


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


def _replace(path: str, data: bytes, mode: int | None, folder: str) -> None:
    temporary = os.path.join(folder, f".handover-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                os.chmod(temporary, mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    except OSError as error:
        error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.unlink(temporary)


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
        fix = "replace the link with a real file or folder, or change the path in .handover.yaml"
        raise CannotJudge(f"`{path}` leads through a link, which could leave the repository", fix)
    return full
