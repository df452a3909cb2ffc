"""How many of a pattern's matches are real: a sample to label, and what the labels say."""

import csv
import io
import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from handover.base.errors import Malformed
from handover.base.text import decode, safe
from handover.transcripts.search import Match

_COLUMNS = {"id", "label"}
_DELIMITERS = ",;\t"
_YES = ("y", "yes", "true", "1")
_NO = ("n", "no", "false", "0")
_MEND = "keep the sample's columns, and write y or n under `label`"
_Z_95 = 1.959964


class Precision(NamedTuple):
    labelled: int
    real: int
    precision: float
    # Wilson's 95% interval, which holds up at small counts and near 0 or 1.
    low: float
    high: float


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    text = io.StringIO()
    cells = ([safe(str(cell)) for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if cell.startswith(tuple("=+-@\t")) else cell for cell in row] for row in cells
    )
    return text.getvalue().rstrip("\n")


def sample_sheet(sample: list[Match]) -> str:
    return as_csv(
        [("id", "label", "role", "text", "session"), *((m.id, "", m.role, m.text, m.session) for m in sample)]
    )


def read_labels(data: bytes) -> dict[str, tuple[bool, int]]:
    """The verdict and line of each row that has a label."""
    lines = decode(data).split("\n")
    above = next((number for number, line in enumerate(lines) if _is_header(line)), None)
    if above is None:
        raise Malformed(1, "no row names the columns `id` and `label`", _MEND)
    line = above + 1
    try:
        delimiter = csv.Sniffer().sniff(lines[above], _DELIMITERS).delimiter
        reader = csv.reader(io.StringIO("\n".join(lines[above:])), delimiter=delimiter, skipinitialspace=True)
        rows = [(line := above + reader.line_num, [cell.strip().lower() for cell in row]) for row in reader]
    except csv.Error as error:
        raise Malformed(line, f"not valid CSV: {error}", _MEND) from None
    header = rows[0][1]
    if not _COLUMNS.issubset(header):
        cause = "the header mixes commas, semicolons or tabs"
        raise Malformed(above + 1, cause, "take them out of the columns' names")
    return _labels((line, dict(zip(header, row, strict=False))) for line, row in rows if row != header)


def _is_header(line: str) -> bool:
    """A spreadsheet may put a title above it."""
    return _COLUMNS.issubset(cell.strip('" ') for cell in re.split(f"[{_DELIMITERS}]", line.lower()))


def _labels(rows: Iterable[tuple[int, dict[str, str]]]) -> dict[str, tuple[bool, int]]:
    labels: dict[str, tuple[bool, int]] = {}
    for line, row in rows:
        name, label = row.get("id", ""), row.get("label", "")
        if label and label not in _YES + _NO:
            raise Malformed(line, f"`{label[:40]}` is neither y nor n", _MEND)
        if label and labels.setdefault(name, (label in _YES, line))[0] != (label in _YES):
            raise Malformed(line, f"`{name}` is labelled both ways", "keep one of its rows")
    if not labels:
        raise Malformed(1, "no row has a label", _MEND)
    return labels


def measure(labels: dict[str, tuple[bool, int]], found: Iterable[Match]) -> tuple[Precision, int]:
    """With the number of matches in all."""
    unmatched, total = dict(labels), 0
    for match in found:
        total += 1
        unmatched.pop(match.id, None)
    for name, (_, line) in unmatched.items():
        raise Malformed(
            line, f"`{name[:40]}` is no match of this search", "search as you did to draw the sample"
        )
    count, real = len(labels), sum(verdict for verdict, _ in labels.values())
    centre = (real + _Z_95**2 / 2) / (count + _Z_95**2)
    spread = _Z_95 * math.sqrt(real * (count - real) / count + _Z_95**2 / 4) / (count + _Z_95**2)
    return Precision(count, real, real / count, max(centre - spread, 0), min(centre + spread, 1)), total
