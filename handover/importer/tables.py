"""A table's rows, each as the text of an item."""

import re
from collections.abc import Iterator

from handover.importer.markup import plain
from handover.importer.naming import ID

_CELL_EDGE = re.compile(r"(?<!\\)\|")


def rows_of(lines: list[str], table: range) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    """Each row's line, its text, and its cells."""
    headers = _cells(lines[table.start])
    for number in table[2:]:
        cells = _cells(lines[number])
        named = [(h, c) for h, c in zip(headers + [""] * len(cells), cells, strict=False) if c]
        # A row is led by the first cell that has words, and by any number or id before it.
        lead = next((n for n, (_, c) in enumerate(named) if _has_words(c)), 0) + 1
        details = [f"{header}: {cell}" if header else cell for header, cell in named[lead:]]
        if named:
            yield number, "; ".join([" ".join(cell for _, cell in named[:lead]), *details]), tuple(cells)


def _cells(row: str) -> list[str]:
    """From the line itself: the parser drops cells that have no header."""
    inner = row.lstrip("> \t").removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\\|", "|") for cell in _CELL_EDGE.split(inner)]


def _has_words(cell: str) -> bool:
    return bool(re.search(r"[^\W\d]{2}", ID.sub("", plain(cell))))
