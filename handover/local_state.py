"""Small disposable notes under the git directory, which spare the commit hook YAML and history."""

import marshal
import os
import sys
import zlib

from handover import __version__
from handover.base.config import Config

FOLDER = "handover"

# Turned off by a command that promises to change nothing.
writable = True


def _stamp() -> bytes:
    # Two installs may share a version number, but not the moment at which they were installed.
    installed = os.stat(__file__).st_mtime_ns
    return f"{__version__} {sys.implementation.cache_tag} {installed}\n".encode()


def recall(git_dir: str, name: str) -> object:
    """None if it is missing, damaged or another version's."""
    try:
        with open(os.path.join(git_dir, FOLDER, name), "rb") as file:
            stamp, checksum, data = file.readline(200), file.read(4), file.read()
        if stamp == _stamp() and checksum == zlib.crc32(data).to_bytes(4):
            return marshal.loads(data)
    except OSError:
        pass
    return None


def keep(git_dir: str, name: str, value: object) -> None:
    """Never fails: nothing depends on a local_state."""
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


def config_from(data: bytes, git_dir: str, *, current: bool = True) -> Config:
    known = recall(git_dir, "config")
    if isinstance(known, tuple) and known[0] == data:
        return Config(known[1])
    from handover.config_file import parse_config

    config = parse_config(data)
    if current:
        keep(git_dir, "config", (data, vars(config)))
    return config


class Hints:
    """The keys that this work tree last knew of. They only ever feed a hint."""

    def __init__(self, git_dir: str) -> None:
        self._git_dir = git_dir
        known = recall(git_dir, "hints")
        self._lists = known if isinstance(known, tuple) else ("", "", "")

    @property
    def open(self) -> list[str]:
        return str(self._lists[0]).split()

    @property
    def pending(self) -> list[str]:
        return str(self._lists[1]).split()

    @property
    def closed(self) -> list[str]:
        return str(self._lists[2]).split()

    def replace(self, open_keys: list[str], pending: list[str], closed: list[str]) -> None:
        lists = (" ".join(open_keys), " ".join(pending), " ".join(closed))
        if lists != self._lists:
            self._lists = lists
            keep(self._git_dir, "hints", lists)
