"""Git's hooks: ours written, the user's kept, and both undone."""

import glob
import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.git import files
from handover.git.hooks import Reach, hooks_folder, reach_of, unset_hooks_path
from handover.git.repository import Repository
from handover.install import source
from handover.install.hook_script import (
    KEPT,
    RECORDED_PROGRAM,
    OurHook,
    content_of,
    install_command,
    our_hook,
    our_hooks,
    place_for,
)
from handover.logbook import file as logbook
from handover.logbook.worktrees import ID_FILE
from handover.snapshot.project import Project
from handover.system import disk, local_state, portable

# Whether this clone wrote hooks in its work tree before git tracked any there.
_WROTE_UNTRACKED = "wrote-untracked-hooks"
_WHOSE = {
    Reach.OTHER_REPOSITORIES: "other repositories may use the hooks in",
    Reach.TRACKED: "git tracks the hooks in",
}


class Removed(NamedTuple):
    names: list[str]
    remarks: list[str]


def mend_command(repository: Repository, name: str) -> str:
    """What writes this hook afresh."""
    is_shared = reach_of(repository, hooks_folder(repository)) in _WHOSE
    return install_command(name) + (" --shared" if is_shared else "")


def install_hooks(repository: Repository, names: tuple[str, ...], *, shared: bool) -> list[str]:
    """Returns what the user should know. `shared` allows changes that reach beyond this clone."""
    folder = hooks_folder(repository)
    if folder.exists() and not folder.is_dir():
        raise CannotJudge(
            f"git looks for hooks in {folder}, which is no folder",
            shell.command(*unset_hooks_path(repository)),
        )
    reach, present = reach_of(repository, folder), our_hooks(folder)
    is_portable = reach != Reach.CLONE
    is_allowed = shared or reach not in _WHOSE
    if is_portable and (is_allowed or present):
        recorded = os.path.join(repository.common_dir, RECORDED_PROGRAM)
        disk.write_file(recorded, portable.encoded(source.hook_program() + "\n"))
    if not is_allowed:
        return _left_alone(repository, folder, reach, names, present)
    if reach == Reach.WORK_TREE:
        local_state.keep(repository.common_dir, _WROTE_UNTRACKED, True)

    made = not folder.exists() or any(hook.made_folder for hook in present)
    hooks = {hook.path: hook._replace(is_portable=is_portable) for hook in present}
    places = {name: place for name in names if (place := place_for(folder, name)) not in hooks}
    for name, place in places.items():
        hooks[place] = OurHook(
            place, name, _name_to_keep(repository, folder, place, name, present), is_portable, made
        )
    remarks = []
    for hook in hooks.values():
        script = hook.script()
        if hook.path in places.values() and os.path.lexists(hook.path):
            _keep(hook.path, folder / hook.kept)
            remarks.append(f"kept your {hook.name} hook as {hook.kept}; it still runs first")
        # One that was moved and switched off stays off.
        is_placed = hook.path == place_for(folder, hook.name)
        disk.write_file(str(hook.path), script, mode=0o755 if is_placed else None)
    if reach == Reach.TRACKED and files.uncommitted(repository, str(folder.resolve())):
        remarks.append(f"commit the changes in {folder}; everyone who uses them will need handover installed")
    return remarks


def _left_alone(
    repository: Repository, folder: Path, reach: Reach, names: tuple[str, ...], present: list[OurHook]
) -> list[str]:
    remark = f"{_WHOSE[reach]} {folder}, so nothing there is changed without --shared"
    if any(hook._replace(is_portable=True).script() != content_of(hook.path) for hook in present):
        return [f"{remark}. To update them: {mend_command(repository, present[0].name)}"]
    return [] if all(our_hook(place_for(folder, name)) for name in names) else [remark]


def _name_to_keep(
    repository: Repository, folder: Path, place: Path, name: str, present: list[OurHook]
) -> str:
    """A hook of ours that another tool moved aside holds on to the name that it has."""
    taken = {hook.kept for hook in present}
    stem = name if place.parent == folder else place.name
    for number in count(1):
        kept = folder / (stem + (f".{number}" if number > 1 else "") + KEPT)
        if os.path.lexists(place) and os.path.lexists(kept) and content_of(kept) == content_of(place):
            break
        if kept.name in taken:
            continue
        if os.path.lexists(place) and os.path.lexists(kept):
            cause = f"{place} has replaced handover's hook, and {kept.name} beside it is an older one"
            afterwards = shell.chained(shell.command("rm", kept), mend_command(repository, name))
            raise CannotJudge(cause, f"merge the two by hand into {place.name}, then: {afterwards}")
        break
    return kept.name


def _keep(hook: Path, kept: Path) -> None:
    """A second name first, so that at no moment is there no hook."""
    kept.unlink(missing_ok=True)
    if not hook.is_symlink():
        with suppress(OSError):
            os.link(hook, kept)
    if not kept.exists():
        shutil.copy2(hook, kept, follow_symlinks=False)


def uninstall_hooks(repository: Repository, *, shared: bool) -> Removed:
    removed = Removed([], [])
    wrote_untracked = local_state.recall(repository.common_dir, _WROTE_UNTRACKED)
    # Hooks in the usual place may date from before core.hooksPath was set.
    for folder in (hooks_folder(repository), Path(repository.common_dir, "hooks")):
        reach, ours = reach_of(repository, folder), our_hooks(folder)
        is_own_doing = reach == Reach.TRACKED and wrote_untracked
        if ours and reach in _WHOSE and not (shared or is_own_doing):
            remark = f"{_WHOSE[reach]} {folder}, so they stay. To remove them: handover uninstall --shared"
            removed.remarks.extend({remark}.difference(removed.remarks))
        elif ours:
            removed.names.extend(sorted({hook.name for hook in ours}))
            _restore(folder, ours)
        if reach != Reach.OTHER_REPOSITORIES:
            _remove_mirrors(folder)
    return removed


def remove_state(project: Project) -> list[str]:
    """All of `.git/handover/` but the logbook, which may hold the only copy of someone's words."""
    common, stays = Path(project.code.common_dir), project.is_private or logbook.has_words(project)
    for git_dir in (common, *common.glob("worktrees/*")):
        kept = (git_dir / logbook.FILE, git_dir / ID_FILE) if stays else ()
        for path in (path for path in (git_dir / local_state.FOLDER).glob("*") if path not in kept):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        with suppress(OSError):
            (git_dir / local_state.FOLDER).rmdir()
    if project.is_private:
        records = shell.command("rm", "-r", project.records.top)
        return [f"kept this private project's handovers and notes. To delete them for good: {records}"]
    shown = portable.path_from(os.curdir, logbook.path_of(project))
    return (
        [f"kept the logbook, with all that was typed here. To delete it: {shell.command('rm', shown)}"]
        if stays
        else []
    )


def _restore(folder: Path, ours: list[OurHook]) -> None:
    _remove_mirrors(folder)
    for hook in ours:
        kept, first = folder / hook.kept, folder / hook.name
        caller = b"" if our_hook(first) else content_of(first)
        # What a caller must spell out, since it may work out the hook's own name.
        ending = hook.path.relative_to(folder).as_posix().removeprefix(hook.name)
        if caller and hook.path != first and caller == content_of(kept):  # it would call itself
            kept.unlink()
        if os.path.lexists(kept):
            portable.replace(kept, hook.path)
        elif caller and portable.encoded(ending) in caller:
            stub = f"#!/bin/sh\n# It does nothing, but {hook.name} calls it.\n"
            disk.write_file(str(hook.path), stub.encode())
        else:
            hook.path.unlink()
    if any(hook.made_folder for hook in ours):
        with suppress(OSError):
            folder.rmdir()


def _remove_mirrors(folder: Path) -> None:
    """Those that hooks/kept.sh makes."""
    for place in (folder, folder.resolve()):
        for mirror in place.parent.glob(f"{glob.escape(place.name)}.*handover-mirror*"):
            if mirror.is_symlink():
                mirror.unlink()
            else:
                shutil.rmtree(mirror)
