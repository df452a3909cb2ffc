"""Hook managers that own the hooks' files, and would overwrite anything put there."""

import re
from abc import ABC, abstractmethod
from pathlib import Path

from handover.base import shell
from handover.git.hooks import hooks_folder
from handover.git.repository import Repository
from handover.install.hook_script import content_of


class Manager(ABC):
    name: str

    @abstractmethod
    def calls(self, hook: str) -> bool: ...

    @abstractmethod
    def lines_to_add(self, hooks: list[str]) -> str: ...


def calls_the_tool(script: bytes, hook: str) -> bool:
    return bool(re.search(rb"(?m)^[^#\n]*handover-hook['\"]? +" + hook.encode() + rb"\b", script))


class Husky(Manager):
    name = "husky"

    def __init__(self, hooks: Path) -> None:
        self._hooks = hooks
        self._scripts = hooks.parent if hooks.name == "_" else hooks

    def calls(self, hook: str) -> bool:
        return (self._hooks / hook).exists() and calls_the_tool(content_of(self._scripts / hook), hook)

    def lines_to_add(self, hooks: list[str]) -> str:
        lines = [
            shell.command("printf", rf'\nhandover-hook {hook} "$@"\n')
            + f" >> {shell.command(self._scripts / hook)}"
            for hook in hooks
            if not calls_the_tool(content_of(self._scripts / hook), hook)
        ]
        return "\n".join(lines) or "npx husky"


# Lefthook skips a push that changes no file, unless the command has a list of files of its own.
_LEFTHOOK_JOBS = {
    "pre-commit": "",
    "commit-msg": " {1}",
    "post-commit": "",
    "post-rewrite": " {1}\n      use_stdin: true",
    "pre-push": " {1} {files}\n      files: echo .handover.yaml\n      use_stdin: true",
}


class Lefthook(Manager):
    name = "lefthook"

    def __init__(self, top: Path, hooks: Path) -> None:
        self._hooks = hooks
        files = [
            path
            for place in ("lefthook*.*", ".lefthook*.*", ".config/lefthook*.*")
            for path in top.glob(place)
        ]
        self._settings = b"\n".join(map(content_of, files))

    def calls(self, hook: str) -> bool:
        gets_the_refs = hook != "pre-push" or b"use_stdin" in self._settings
        return _is_lefthooks(self._hooks / hook) and calls_the_tool(self._settings, hook) and gets_the_refs

    def lines_to_add(self, hooks: list[str]) -> str:
        jobs = [
            f"{hook}:\n  commands:\n    handover:\n      run: handover-hook {hook}{_LEFTHOOK_JOBS[hook]}"
            for hook in hooks
        ]
        return "\n".join(["# Merge this into lefthook.yml, then run: lefthook install", *jobs])


def _is_lefthooks(path: Path) -> bool:
    return b"call_lefthook" in content_of(path)


def find_manager(repository: Repository) -> Manager | None:
    """pre-commit and prek are not among these: they run the hook that they find beside their own."""
    folder = hooks_folder(repository)
    if ".husky" in folder.parts[-2:] or (folder.name == "_" and (folder / "husky.sh").exists()):
        return Husky(folder)
    if folder.is_dir() and any(_is_lefthooks(path) for path in folder.iterdir() if not path.suffix):
        return Lefthook(Path(repository.top), folder)
    return None
