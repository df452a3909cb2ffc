"""Whether git's hooks are installed in this clone. `doctor` goes on to test that they run."""

import os

from handover.boot.section import Section, section
from handover.git.repository import Repository
from handover.system import disk

_HOOK = "commit-msg"
_TOLD = "Git's hooks are not installed in this clone, so nothing checks a commit. Run `handover install`."


def hooks_are_missing(repository: Repository) -> bool:
    """The usual cases, with our own hook or with none at all, are told without the doctor."""
    usual = os.path.join(repository.common_dir, "hooks", _HOOK)
    if not repository.has_work_tree or b"handover-hook" in (disk.read_if_there(usual) or b""):
        return False
    others = (usual, os.path.join(repository.top, ".pre-commit-config.yaml"))
    if not (any(map(os.path.exists, others)) or repository.setting("core.hooksPath") is not None):
        return True
    from handover.install.doctor import examine_hooks

    return not examine_hooks(repository, (_HOOK,))[0].fires


def unguarded_section(is_missing: bool, detail: int) -> Section:
    return section("Hooks", [_TOLD] if is_missing and detail else [])
