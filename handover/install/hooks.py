"""Git's hooks: ours written, the user's kept, and both undone."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from shlex import quote

from handover import disk
from handover.core.findings import CannotJudge
from handover.git.repository import Repository
from handover.install import source
from handover.snapshot import memo

CLIENT_HOOKS = ("pre-commit", "commit-msg")
KEPT = ".before-handover"

_MARK = b"# Written by `handover install`."
_MADE_FOLDER = "# It made this folder too.\n"


def hooks_folder(repository: Repository) -> Path:
    return Path(repository.top, repository.text("rev-parse", "--git-path", "hooks"))


def content_of(path: Path) -> bytes:
    return disk.read_if_there(str(path)) or b""


def is_ours(path: Path) -> bool:
    return _MARK in content_of(path)[:200]


def install_hooks(repository: Repository, names: tuple[str, ...]) -> list[str]:
    """Returns what the user should know."""
    folder = hooks_folder(repository)
    if folder.exists() and not folder.is_dir():
        raise CannotJudge(
            f"core.hooksPath is {folder}, which is no folder", "git config --unset core.hooksPath"
        )
    made = not folder.exists() or any(_MADE_FOLDER.encode() in content_of(folder / name) for name in names)
    remarks = []
    for name in names:
        hook, kept = folder / name, folder / (name + KEPT)
        foreign = os.path.lexists(hook) and not is_ours(hook)
        if foreign and os.path.lexists(kept) and content_of(kept) != content_of(hook):
            cause = f"{hook} has replaced handover's hook, and {kept.name} beside it is an older one"
            raise CannotJudge(
                cause, f"fold the two into {hook.name}, then: rm {quote(str(kept))} && handover install"
            )
        script = _script(name, content_of(hook if foreign else kept)) + (_MADE_FOLDER if made else "")
        if foreign:
            # A copy first, so that at no moment is there no hook.
            kept.unlink(missing_ok=True)
            shutil.copy2(hook, kept, follow_symlinks=False)
            remarks.append(f"kept your {name} hook as {kept.name}; it still runs first")
        disk.write_file(str(hook), os.fsencode(script), mode=0o755)
    return remarks


def uninstall_hooks(repository: Repository) -> list[str]:
    """Returns the names of the hooks removed."""
    removed = []
    # Hooks in the usual place may date from before core.hooksPath was set.
    for folder in {hooks_folder(repository).resolve(), Path(repository.common_dir, "hooks").resolve()}:
        ours = [path for path in sorted(folder.glob("*")) if is_ours(path)] if folder.is_dir() else []
        made = any(_MADE_FOLDER.encode() in content_of(path) for path in ours)
        for hook in ours:
            # A hook manager may have renamed ours, to NAME.legacy say.
            name = hook.name.partition(".")[0]
            kept = folder / (name + KEPT)
            if os.path.lexists(kept):
                os.replace(kept, hook)
            else:
                hook.unlink()
            removed.append(name)
        if made:
            with suppress(OSError):
                folder.rmdir()
    common = Path(repository.common_dir)
    for git_dir in (common, *common.glob("worktrees/*")):
        shutil.rmtree(git_dir / memo.FOLDER, ignore_errors=True)
    return removed


def _script(name: str, kept: bytes) -> str:
    values = {
        "NAME": name,
        "TOOL": quote(source.hook_program()),
        "REINSTALL": quote(source.reinstall_command()),
        "RUN_KEPT": _way_to_run(kept),
    }
    return re.sub(r"@([A-Z_]+)@", lambda match: values[match[1]], source.shipped("hooks/gate.sh"))


def _way_to_run(kept: bytes) -> str:
    """A shell script that acts on its own name is sourced, so that it still sees that name."""
    shell = re.match(rb"#! ?(/[\w/]*/(?:env )?(?:ba|da|k)?sh(?: -\w+)?)\s*\n", kept)
    if shell and re.search(rb"basename[ \-\"{]+\$\{?0|\$\{0##", kept):
        return f"""{shell[1].decode()} -c '. "$0{KEPT}"' "${{kept%.*}}" "$@\""""
    return '"$kept" "$@"'
