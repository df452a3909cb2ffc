"""Named values in `.git/handover/cache/`. Any of them may be missing, and nothing is lost if it is."""

import marshal
import os
import sys
import zlib
from functools import cache

import handover

FOLDER = os.path.join("handover", "cache")

# Turned off by a command that promises to change nothing.
writable = True


def load(git_dir: str, name: str) -> object:
    """None if it is missing, damaged or the work of other code."""
    try:
        with open(os.path.join(git_dir, FOLDER, name), "rb") as file:
            stamp, checksum, data = file.readline(200), file.read(4), file.read()
        if stamp == _stamp() and checksum == zlib.crc32(data).to_bytes(4):
            return marshal.loads(data)
    except OSError:
        pass
    return None


def save(git_dir: str, name: str, value: object) -> None:
    """Never fails."""
    if not writable:
        return
    path = os.path.join(git_dir, FOLDER, name)
    temporary = f"{path}.{os.getpid()}.tmp"
    data = marshal.dumps(value)  # type: ignore[arg-type]
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(temporary, "wb") as file:
            file.writelines((_stamp(), zlib.crc32(data).to_bytes(4), data))
        os.replace(temporary, path)
    except OSError:
        discard(temporary)


def discard(path: str) -> None:
    try:  # noqa: SIM105 (contextlib is not worth its import to the commit hook)
        os.unlink(path)
    except OSError:
        pass


@cache
def _stamp() -> bytes:
    """Tells this code from any other. An installed copy changes as a whole; a checkout, file by file."""
    package = os.path.dirname(handover.__file__)
    paths = [__file__]
    if not os.path.dirname(package).endswith(("site-packages", "dist-packages")):
        paths = []
        for folder, inner, names in os.walk(package):
            inner[:] = [name for name in inner if name != "__pycache__"]
            paths += [os.path.join(folder, name) for name in names if name.endswith(".py")]
    written = sorted(os.lstat(path).st_mtime_ns for path in paths)
    return f"{handover.__version__} {sys.implementation.cache_tag} {hash(tuple(written))}\n".encode()
