"""A file of an agent's settings, which is the user's: it is rewritten in its own style."""

import json
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from handover import disk
from handover.base.errors import Malformed
from handover.base.formatting import as_json, with_line_ends_of
from handover.base.text import decode

Settings = dict[str, Any]


def parse_json(data: bytes) -> Any:
    try:
        return json.loads(decode(data).strip() or "{}")
    except json.JSONDecodeError as error:
        fix = "make it plain JSON, with no comments, and run this again: rewriting it would lose them"
        raise Malformed(error.lineno, f"not valid JSON: {error.msg}", fix) from None


def styled_like(settings: Settings, original: bytes | None) -> bytes:
    """Prettier's style, unless the file has a line for each item of even a short list."""
    theirs = decode(original or b"").strip()
    indent = found[1] if (found := re.search(r"\n([ \t]+)", theirs)) else "  "
    spread = partial(json.dumps, indent=indent, ensure_ascii=False)
    before = json.loads(theirs or "{}")
    is_spread = theirs == spread(before) != as_json(before, indent).strip()
    return with_line_ends_of(original, f"{spread(settings)}\n" if is_spread else as_json(settings, indent))


def delete(top: str, path: str) -> None:
    """The folders that it leaves empty go too."""
    Path(disk.inside(top, path)).unlink()
    with suppress(OSError):
        for folder in Path(path).parents[:-1]:
            Path(top, folder).rmdir()
