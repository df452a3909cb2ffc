"""Changing several files, all or none.

The new files are first written beside their folder's own. A plan then lists the renames, and whoever
finds a plan that was begun finishes it. Callers hold the lock.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from handover.snapshot import private
from handover.system import disk, portable

SCRATCH = ".handover-write"
# git neither adds nor checks out anything under this name, so what a kill leaves can't be committed, and
# no clone can bring a plan with it.
_STAGE = f"{SCRATCH}/.git"
_PLAN = f"{_STAGE}/plan.json"

# What each path is to hold, or None to remove it.
Writes = Mapping[str, bytes | None]


class _Step(NamedTuple):
    # `.` for the plan's own folder, which may be moved before the plan is finished.
    folder: str
    path: str
    # The new content's name in the folder's stage, or None for a removal.
    staged: str | None
    # The digest of the file that the change was made against, if there was one.
    before: str | None
    # Where the new lines start, if the change only adds some.
    added_from: int | None


def commit(changes: Mapping[Path, Writes], *, owner_only: Path) -> None:
    """Files are written in the order given, and then removed. The last folder holds the plan."""
    folders = [folder for folder in changes if changes[folder]]
    if not folders:
        return
    home, steps = folders[-1], []
    try:
        for folder in folders:
            with private.owner_only() if folder.is_relative_to(owner_only) else nullcontext():
                discard(folder)
                folder.mkdir(parents=True, exist_ok=True)
                Path(disk.inside(str(folder), _STAGE)).mkdir(parents=True)
                for number, (path, data) in enumerate(changes[folder].items()):
                    step = _stage(folder, path, data, str(number))
                    steps.append(step._replace(folder=".") if folder == home else step)
        steps.sort(key=lambda step: step.staged is None)
        disk.write_file(str(home / _PLAN), json.dumps(steps).encode(), mode=0o600)
    except BaseException:
        for folder in folders:
            discard(folder)
        raise
    _carry_out(home, steps)
    _discard_all(home, steps)


def is_unfinished(folder: Path) -> bool:
    return os.path.exists(folder / _PLAN)


def has_leftovers(folder: Path) -> bool:
    return os.path.lexists(folder / SCRATCH)


def finish(folder: Path) -> None:
    """A plan that changed nothing yet is dropped, so that the old state stays."""
    if is_unfinished(folder):
        plan = Path(disk.inside(str(folder), _PLAN))
        steps = [_Step(*step) for step in json.loads(plan.read_bytes())]
        if any(_is_done(folder, step) for step in steps):
            _carry_out(folder, steps)
        _discard_all(folder, steps)
    discard(folder)


def discard(folder: Path) -> None:
    if has_leftovers(folder):
        # The plan goes first, since a staged file that is gone counts as done.
        Path(disk.inside(str(folder), _PLAN)).unlink(missing_ok=True)
        shutil.rmtree(folder / SCRATCH)


def _stage(folder: Path, path: str, data: bytes | None, name: str) -> _Step:
    target = Path(disk.inside(str(folder), path))
    old = _content(target)
    # Found out now, while nothing has changed.
    disk.require_writable(target.parent)
    if data is None:
        return _Step(str(folder), path, None, _digest(old), None)
    target.parent.mkdir(parents=True, exist_ok=True)
    mode = None if old is None else target.stat().st_mode & 0o777
    disk.create_file(str(folder / _STAGE / name), data, mode=mode, known_as=str(target))
    added_from = len(old) if old is not None and data.startswith(old) else None
    return _Step(str(folder), path, name, _digest(old), added_from)


def _carry_out(home: Path, steps: list[_Step]) -> None:
    """A file that someone has changed since a kill keeps their change."""
    is_copied = True
    for step in steps:
        folder = home / step.folder
        target = Path(disk.inside(str(folder), step.path))
        if _is_done(home, step):
            is_copied &= step.staged is None or target.exists()
            continue
        now = _content(target)
        if step.staged is None:
            if is_copied and _digest(now) == step.before:
                portable.remove(target)
            continue
        staged = folder / _STAGE / step.staged
        if _digest(now) != step.before:
            if step.added_from is None or now is None:
                is_copied &= step.before is not None
                continue
            _add_to(now, step, staged)
            staged = staged.with_suffix(".added")
        target.parent.mkdir(parents=True, exist_ok=True)
        portable.replace(staged, target)


def _discard_all(home: Path, steps: list[_Step]) -> None:
    for folder in dict.fromkeys([home, *(home / step.folder for step in steps)]):
        discard(folder)


def _add_to(now: bytes, step: _Step, staged: Path) -> None:
    added = staged.read_bytes()[step.added_from :]
    gap = b"" if now.endswith(b"\n") else b"\n"
    disk.write_file(str(staged.with_suffix(".added")), now if added in now else now + gap + added)


def _is_done(home: Path, step: _Step) -> bool:
    return not (home / step.folder / (f"{_STAGE}/{step.staged}" if step.staged else step.path)).exists()


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()
