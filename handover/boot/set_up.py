"""What keeps this clone's work from being safe, as far as that is quick to see. `doctor` goes further."""

import os

from handover.base.text import count, one_line
from handover.boot.section import Section, record, section
from handover.chain.view import View
from handover.git.own_repository import SYNCED
from handover.git.repository import Repository
from handover.snapshot import hook_runs
from handover.snapshot.reader import Reader
from handover.snapshot.restored import ids_in
from handover.system import disk

_HOOK = "commit-msg"
_FAILED = "These hooks failed when they last ran. `handover doctor` gives the mend."
_MAY_BE_BEHIND = (
    "Another machine may have newer handovers. To get them: `handover sync`, then `handover boot`."
)
_TOLD = "Git's hooks are not installed in this clone, so nothing checks a commit. Run `handover install`."


def gaps_in_set_up(reader: Reader, view: View) -> list[str]:
    failures = hook_runs.failures(reader.code.repository.git_dir).items()
    lines = [f"{hook}, on {one_line(cause, 200)}" for hook, (cause, _) in failures]
    failed = [_FAILED, *record(*lines)] if lines else []
    if reader.project.is_private:
        return [*failed, *_unsynced(reader, view)]
    return [*failed, _TOLD] if _hooks_are_missing(reader.repository) else failed


def _unsynced(reader: Reader, view: View) -> list[str]:
    synced = reader.objects.commit(SYNCED)
    if synced in reader.parents:
        return [_MAY_BE_BEHIND]
    there = ids_in(reader, synced) if synced else set()
    if not (names := view.handovers.paths.keys() - there - set(view.handovers.uncommitted)):
        return [_MAY_BE_BEHIND] if synced else []
    told = f"Never synced from this machine: {count(len(names), 'handover')}"
    return [
        f"{told}. Run `handover sync`." if synced else f"{told}. That matters only with a second machine."
    ]


def _hooks_are_missing(repository: Repository) -> bool:
    """The usual cases, with our own hook or with none at all, are told without the doctor."""
    usual = os.path.join(repository.common_dir, "hooks", _HOOK)
    if not repository.has_work_tree or b"handover-hook" in (disk.read_if_there(usual) or b""):
        return False
    others = (usual, os.path.join(repository.top, ".pre-commit-config.yaml"))
    if not (any(map(os.path.exists, others)) or repository.setting("core.hooksPath") is not None):
        return True
    from handover.install.doctor import examine_hooks

    return not examine_hooks(repository, (_HOOK,))[0].fires


def set_up_section(gaps: list[str], detail: int) -> Section:
    return section("Set-up", gaps if detail else [])
