"""A long logbook, without running each command."""

import json
import os
from pathlib import Path


def add_records(folder: Path, key: str, number: int, *, are_written: bool) -> None:
    """As if `update KEY --append` had been run that many times. The last line must be such a command's."""
    path = folder / ".git/handover/logbook"
    lines = (line for line in reversed(path.read_text().splitlines()) if line.startswith('[{"kind":"typed"'))
    [model] = json.loads(next(lines))
    with path.open("a") as file:
        for count in range(number):
            command = os.urandom(8).hex()
            change = model["change"] | {"key": key, "append": f"Run {count} passed on the second try."}
            record = model | {"id": f"{command}.0", "command": command, "change": change}
            print(json.dumps([record]), file=file)
            if are_written:
                print(json.dumps([{"kind": "ended", "why": "final", "ids": [record["id"]]}]), file=file)
