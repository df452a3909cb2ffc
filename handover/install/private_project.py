"""Making a project private, and making it an ordinary one again."""

import shutil
import time

from handover.base.config import CONFIG_FILE, FORMAT
from handover.base.errors import CannotJudge, ReadOnly
from handover.git import own_repository
from handover.git.repository import Repository
from handover.logbook.own_commits import STARTED
from handover.snapshot import private
from handover.snapshot.folder_layout import RECORDS, RETIRED_RECORDS
from handover.snapshot.project import Project, has_config, private_project, way_to_private
from handover.system import local_state, portable
from handover.system.locks import locked

_CONFIG = f"format: {FORMAT}\ndefault_branch: {own_repository.BRANCH}\n"


def make_private(code: Repository) -> Project:
    """It is safe to repeat, and takes up the records that `init --share` left."""
    code.require_work_tree()
    if has_config(code):
        mend = way_to_private(code) or "handover install"
        raise CannotJudge(f"this project has a {CONFIG_FILE}, so it can't be private", mend)
    folder = private.made_folder(code)
    records, retired, unfinished = folder / RECORDS, folder / RETIRED_RECORDS, folder / f"{RECORDS}.tmp"
    with private.owner_only(), locked(folder):
        if retired.exists() and not records.exists():
            portable.replace(retired, records)
        if not records.exists():
            shutil.rmtree(unfinished, ignore_errors=True)
            own_repository.create(str(unfinished), {CONFIG_FILE: _CONFIG.encode()}, code.author())
            local_state.keep(str(unfinished / ".git"), STARTED, int(time.time()))
            portable.replace(unfinished, records)
    if project := private_project(code):
        return project
    raise ReadOnly(
        "this clone has no origin, so .git/config must say where its handovers are, and is read-only",
        code.common_dir,
    )


def retire(project: Project) -> str:
    """No worktree finds the records any more. Returns where they are now."""
    retired = project.records.top.removesuffix(RECORDS) + RETIRED_RECORDS
    portable.replace(project.records.top, retired)
    return retired
