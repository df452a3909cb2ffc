"""A file of an agent's settings, which is the user's: it is rewritten in its own style."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from handover import disk
from handover.base.errors import Malformed
from handover.base.text import decode

Settings = dict[str, Any]


def parse_json(data: bytes) -> Any:
    try:
        return json.loads(decode(data).strip() or "{}")
    except json.JSONDecodeError as error:
        fix = "make it plain JSON, with no comments, and run this again: rewriting it would lose them"
        raise Malformed(error.lineno, f"not valid JSON: {error.msg}", fix) from None


def styled_like(settings: Settings, original: bytes | None) -> bytes:
    indent = re.search(rb"\n([ \t]+)", original or b"")
    text = json.dumps(settings, indent=indent[1].decode() if indent else 2, ensure_ascii=False) + "\n"
    return with_line_ends_of(original, text)


def with_line_ends_of(original: bytes | None, text: str) -> bytes:
    return re.sub("\r?\n", "\r\n" if b"\r\n" in (original or b"") else "\n", text).encode(
        errors="backslashreplace"
    )


def delete(top: str, path: str) -> None:
    """The folders that it leaves empty go too."""
    Path(disk.inside(top, path)).unlink()
    with suppress(OSError):
        for folder in Path(path).parents[:-1]:
            Path(top, folder).rmdir()
