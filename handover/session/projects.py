"""The projects that a session may belong to. A hook of the user's runs everywhere, so this imports little."""

import os
from collections.abc import Iterator

from handover.base.config import CONFIG_FILE


def projects_around(event: dict[str, object]) -> list[str]:
    """Nearest first. The agent may have stepped into a nested repository, or out of the project."""
    roots = event.get("workspace_roots")
    given = [event.get("cwd"), *(roots if isinstance(roots, list) else ())]
    named = [value for name, value in os.environ.items() if name.endswith("_PROJECT_DIR")]
    folders = [one for one in (*given, *named, os.getcwd()) if isinstance(one, str) and os.path.isabs(one)]
    around = (parent for folder in folders if os.path.isdir(folder) for parent in _upwards(folder))
    return [one for one in dict.fromkeys(around) if os.path.lexists(os.path.join(one, CONFIG_FILE))]


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    if (parent := os.path.dirname(folder)) != folder:
        yield from _upwards(parent)
