"""The files of agents' settings, which are the user's: changed all or none, and put back as they were."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from handover.agents.shared.agent import Agent
from handover.base import json_edit
from handover.base.errors import CannotJudge, Malformed
from handover.base.text import decode
from handover.git.repository import Repository
from handover.system import disk, local_state, portable

Settings = dict[str, Any]


class SettingsFiles:
    """Those of one project or, with no repository, the user's own. Changes wait until they are `written`."""

    def __init__(self, repository: Repository | None) -> None:
        self.repository = repository
        self.flag = [] if repository else ["--user"]
        self._planned: dict[str, bytes | None] = {}
        self._backups: dict[str, bytes | None] = {}

    def hooks_file(self, agent: Agent) -> str:
        return agent.settings if self.repository else str(agent.user_folder / agent.user_settings)

    def server_files(self, agent: Agent) -> list[str]:
        """The first is the one in use, or the one to make."""
        names = agent.mcp_files if self.repository else map(str, agent.user_mcp_files)
        return sorted(names, key=lambda name: self.read(name) is None)

    def path(self, name: str) -> Path:
        return Path(self.repository.top if self.repository else "", name)

    def read(self, name: str) -> bytes | None:
        return self._planned[name] if name in self._planned else disk.read_if_there(str(self.path(name)))

    def parse(self, name: str, *, lenient: bool = True) -> Settings:
        """`lenient` allows comments in JSON."""
        try:
            return _parsed(name, self.read(name), lenient)
        except Malformed as fault:
            raise fault.in_file(name) from None

    def put(self, name: str, data: bytes | None, backup: str | None = None) -> None:
        """`backup` is the name under which to keep the file as it is now."""
        real = os.path.realpath(self.path(name))
        # A cloned repository's link must not redirect a write.
        if self.repository and portable.path_within(self.repository.top, real) is None:
            raise CannotJudge(f"`{name}` links out of the repository", f"edit {real} yourself, or use --user")
        if backup:
            self._backups[backup] = self.read(name)
        self._planned[name] = data

    def take_out(self, name: str, rest: bytes, backup: str, essence: Callable[[Settings], Settings]) -> None:
        """`rest` is the file without the tool's part, and `essence` drops what that part brought along."""

        def meaning(data: bytes) -> tuple[Settings, list[str]]:
            text = decode(data)
            comments = re.findall(r"#.*\S", text) if name.endswith(".toml") else json_edit.comments_in(text)
            return essence(_parsed(name, data, lenient=True)), comments

        before = self._recall(backup)
        if before is not None and meaning(before) == meaning(rest):
            self.put(name, before)
        else:
            self.put(name, rest if any(meaning(rest)) or self.path(name).is_symlink() else None)
        self._backups[backup] = None

    @contextmanager
    def written(self) -> Iterator[None]:
        """If the writing fails, or what is done within, every file is as it was."""
        before: dict[str, bytes | None] = {}
        try:
            for name, data in self._planned.items():
                old = disk.read_if_there(str(self.path(name)))
                self._write(name, data)
                before[name] = old
            for backup, data in self._backups.items():
                with suppress(OSError):  # without it, `uninstall` loses only the file's layout
                    text = None if data is None else data.decode()
                    local_state.keep(self._store, backup, text, mode=0o600)
            yield
        except BaseException:
            for name, data in before.items():
                self._write(name, data)
            raise

    @property
    def _store(self) -> str:
        import platformdirs

        return self.repository.git_dir if self.repository else platformdirs.user_data_dir()

    def _recall(self, backup: str) -> bytes | None:
        from handover import migrations

        text = local_state.recall(self._store, backup)
        return text.encode() if isinstance(text, str) else migrations.settings_backup(self._store, backup)

    def _write(self, name: str, data: bytes | None) -> None:
        path = self.path(name).resolve()
        if data is not None:
            disk.write_file(str(path), data, scratch=self.repository.git_dir if self.repository else None)
            return
        path.unlink(missing_ok=True)
        with suppress(OSError):  # the folders that it leaves empty go too
            top = Path(self.repository.top) if self.repository else Path.home()
            for folder in (folder for folder in self.path(name).parents if top in folder.parents):
                folder.rmdir()


def _parsed(name: str, data: bytes | None, lenient: bool) -> Settings:
    text = decode(data or b"")
    try:
        if name.endswith(".toml"):
            return tomllib.loads(text)
        settings = json.loads((json_edit.as_plain(text) if lenient else text).strip() or "{}")
    except tomllib.TOMLDecodeError as error:
        raise CannotJudge(f"{name}: not valid TOML: {error}", "correct it") from None
    except json.JSONDecodeError as error:
        mend = "correct it" if lenient else "make it plain JSON, with no comments, as the agent needs it"
        raise Malformed(error.lineno, f"not valid JSON: {error.msg}", mend) from None
    if not isinstance(settings, dict):
        raise Malformed(1, "expected one JSON object", "correct it")
    return settings
