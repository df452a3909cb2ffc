"""What a clone remembers in `.git/handover/`, and must not lose with the cache or with an upgrade."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from handover.system import disk

FOLDER = "handover"


def recall(git_dir: str, name: str) -> Any:
    """None if nothing is kept under that name."""
    path = os.path.join(git_dir, FOLDER, name)
    with suppress(OSError, ValueError):
        if (data := disk.read_if_there(f"{path}.json")) is not None:
            import json  # which `boot` mostly does without

            return json.loads(data)
    return None


def recall_rows(git_dir: str, name: str, is_sound: Callable[[Any], bool]) -> dict[str, Any]:
    """What is kept by name, without any row that is damaged."""
    kept = recall(git_dir, name)
    return {key: row for key, row in kept.items() if is_sound(row)} if isinstance(kept, dict) else {}


def keep(git_dir: str, name: str, value: object, *, mode: int | None = None) -> None:
    """`value` is anything that JSON can hold. Raises OSError where `.git` is read-only."""
    import json

    path, data = os.path.join(git_dir, FOLDER, f"{name}.json"), json.dumps(value).encode()
    if disk.read_if_there(path) != data:
        disk.write_file(path, data, mode=mode)
