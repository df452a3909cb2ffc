"""The projects that a session may belong to. A hook of the user's runs everywhere, so this imports little."""

import os
from collections.abc import Iterator

from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge
from handover.git.layout import common_dir_of
from handover.snapshot.cache import values
from handover.snapshot.folder_layout import RECORDS


def projects_around(event: dict[str, object], *, thoroughly: bool = False) -> list[str]:
    """Nearest first. The agent may have stepped into a nested repository, or out of the project.

    Only a thorough look finds a private project in a clone where no command has run yet.
    """
    roots = event.get("workspace_roots")
    given = [event.get("cwd"), *(roots if isinstance(roots, list) else ())]
    named = [value for name, value in os.environ.items() if name.endswith("_PROJECT_DIR")]
    folders = [one for one in (*given, *named, os.getcwd()) if isinstance(one, str) and os.path.isabs(one)]
    around = (parent for folder in folders if os.path.isdir(folder) for parent in _upwards(folder))
    return [one for one in dict.fromkeys(around) if _is_a_project(one, thoroughly)]


def _is_a_project(folder: str, thoroughly: bool) -> bool:
    if os.path.lexists(os.path.join(folder, CONFIG_FILE)):
        return True
    if not os.path.lexists(os.path.join(folder, ".git")):
        return False
    if not thoroughly:
        return os.path.exists(os.path.join(common_dir_of(folder), values.FOLDER, RECORDS))
    from handover.snapshot.project import find_project

    try:
        return find_project(folder).is_private
    except (CannotJudge, OSError):
        return False


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    if (parent := os.path.dirname(folder)) != folder:
        yield from _upwards(parent)
