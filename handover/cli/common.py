"""What the commands share: options, JSON, and completion."""

import sys
from collections.abc import Callable

import click

from handover import disk
from handover.core.config import FORMAT
from handover.core.findings import SIZE_LIMIT, CannotJudge, Finding

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def emit(**fields: object) -> None:
    import json

    print(json.dumps({"format": FORMAT, **fields}))


def present(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def findings_json(findings: list[Finding]) -> list[dict[str, object]]:
    return [finding.as_json() for finding in findings]


def read_input(path: str) -> tuple[bytes, str]:
    """A file's bytes, or standard input's for `-`, and the name to give it in a message."""
    if path == "-":
        return sys.stdin.buffer.read(SIZE_LIMIT + 1), "standard input"
    return disk.read_file(path), path


def key_completion(
    *states: str, suffix: str = ""
) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
        from handover.snapshot.reader import Reader

        try:
            with Reader() as reader:
                ledger = reader.current()
                known = (key for key in sorted(ledger.known) if ledger.state(key) in states)
                return [key + suffix for key in known if key.startswith(typed.lower())]
        except (CannotJudge, OSError):
            return []

    return complete
