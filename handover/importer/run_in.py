"""Paragraphs that are lists in all but form."""

import re

from handover.importer import headings
from handover.importer.markup import label_of, plain
from handover.importer.naming import ID

_CODE_OR_MARK = re.compile(r"`[^`]*`|[()\uff08\uff09;]|\s\u00b7\s")


def run_in(text: str) -> list[str]:
    """The parts, if middle dots split the text, or semicolons split ids."""
    if len(dotted := _split(text, "\u00b7")) > 2:
        return dotted
    label, rest = label_of(text)
    parts = _split(rest, ";")
    with_ids = sum(bool(ID.match(plain(part))) for part in parts)
    if with_ids > 1 and with_ids * 2 > len(parts) and headings.says_only_open(label):
        return parts
    return []


def _split(text: str, separator: str) -> list[str]:
    """Outside brackets and code."""
    parts, start, depth = [], 0, 0
    for mark in _CODE_OR_MARK.finditer(text):
        if mark[0] in "(\uff08":
            depth += 1
        elif mark[0] in ")\uff09":
            depth = max(depth - 1, 0)
        elif not depth and mark[0].strip() == separator:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]
