"""Changing the configuration for the user."""

import os

from handover.base import shell
from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge, Malformed
from handover.base.findings import OFF
from handover.base.yaml_edit import Fields, with_fields
from handover.snapshot.config_file import parse_config
from handover.snapshot.reader import Reader
from handover.system import disk

# The rules for a message's shape. Those that guard its keys stay on.
_SHAPE = ("missing-body", "subject-length", "subject-shape", "unknown-lane")

PULL_REQUESTS: Fields = {"pull_requests": "true"}
STYLES: dict[str, Fields] = {"threads": {"rules": dict.fromkeys(_SHAPE, OFF)}}


def set_fields(reader: Reader, fields: Fields) -> bool:
    """Returns whether the file changed."""
    if new := planned_with(reader, fields):
        disk.write_file(os.path.join(reader.repository.top, CONFIG_FILE), new)
    return bool(new)


def planned_with(reader: Reader, fields: Fields) -> bytes | None:
    """The file with these fields, if that is a change. The reader goes by it from now on.

    A fault that the file has already is reported as by any command.
    """
    folders_before = reader.config.folders
    path = os.path.join(reader.repository.top, CONFIG_FILE)
    old = disk.read_if_there(path)
    if old is None:
        mend = shell.command(
            "git", "checkout", "--ignore-skip-worktree-bits", "--", shell.from_top(CONFIG_FILE)
        )
        raise CannotJudge(f"this sparse checkout leaves out {CONFIG_FILE}", mend)
    new = with_fields(old, fields)
    if new == old:
        return None
    try:
        config = parse_config(new)
    except Malformed as fault:
        cause = f"can't set {', '.join(f'`{name}`' for name in fields)} in {CONFIG_FILE}: {fault.cause}"
        raise CannotJudge(cause, "set it there by hand") from None
    for folder in set(config.folders).difference(folders_before):
        disk.inside(reader.repository.top, folder)
    reader.config = config
    return new


def commit_holds(reader: Reader, fields: Fields) -> bool:
    """Whether the last commit's configuration has these values."""
    config = reader.store.old_config(reader.store.config_blob(reader.parents[0]))
    return all(
        str(getattr(config, name)).lower() == value.lower()
        if isinstance(value, str)
        else getattr(config, name).items() >= value.items()
        for name, value in fields.items()
    )
