"""What spares the commit hook YAML and history."""

from handover.base.config import Config
from handover.snapshot.cache.values import load, save


def config_from(data: bytes, git_dir: str, *, current: bool = True) -> Config:
    known = load(git_dir, "config")
    if isinstance(known, tuple) and known[0] == data:
        return Config(known[1])
    from handover.snapshot.config_file import parse_config

    config = parse_config(data)
    if current:
        save(git_dir, "config", (data, vars(config)))
    return config


class KnownKeys:
    """The keys that this work tree last knew of. They only ever feed a warning."""

    def __init__(self, git_dir: str) -> None:
        self._git_dir = git_dir
        known = load(git_dir, "keys")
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
            save(self._git_dir, "keys", lists)
