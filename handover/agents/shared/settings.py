"""An agent's settings, as it merges them from several files."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from handover.system import disk

if TYPE_CHECKING:
    from pathlib import Path


class Setting(NamedTuple):
    value: Any
    file: "Path"


def settings_in(files: Iterable["Path"], *names: str) -> list[Setting]:
    """A nested field, from each file that has it. A file that can't be read sets nothing."""
    import tomllib

    from handover.base.json_edit import as_plain

    found = []
    for file in files:
        with suppress(OSError, ValueError, KeyError, TypeError):
            text = disk.read_file(str(file)).decode("utf-8-sig")
            value = tomllib.loads(text) if file.suffix == ".toml" else json.loads(as_plain(text))
            for name in names:
                value = value[name]
            found.append(Setting(value, file))
    return found


def switched_off(files: Iterable["Path"], *names: str, by: object) -> tuple[str, str] | None:
    """The cause and the mend, if the last file to set that field gives it the value `by`."""
    found = settings_in(files, *names)
    if not found or found[-1].value != by:
        return None
    return f"{found[-1].file} turns the hooks off", f"remove `{names[-1]}` from that file"
