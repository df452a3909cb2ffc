"""A long logbook, without running each command."""

import json
import os
from pathlib import Path


def add_records(folder: Path, number: int, *, are_written: bool) -> None:
    """As if the last `update KEY --append` had been repeated. Written ones are spread over threads."""
    path = folder / ".git/handover/logbook"
    lines = (line for line in reversed(path.read_text().splitlines()) if line.startswith('[{"kind":"typed"'))
    [model] = json.loads(next(lines))
    with path.open("a") as file:
        for count in range(number):
            command = os.urandom(8).hex()
            change = model["change"] | {"append": f"Run {count} passed on the second try."}
            if are_written:
                change["key"] = f"old-{count // 20}"
            record = model | {"id": f"{command}.0", "command": command, "change": change}
            print(json.dumps([record]), file=file)
            if are_written:
                print(json.dumps([{"kind": "ended", "why": "final", "ids": [record["id"]]}]), file=file)
