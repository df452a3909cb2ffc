"""Everything that is printed passes through here, so no control character in a user's text does."""

from __future__ import annotations

import errno
import os
import sys

from handover.base.errors import CannotJudge, ReadOnly
from handover.base.findings import ERROR, Finding
from handover.base.text import safe
from handover.system.progress import paused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

if sys.platform == "win32":
    import colorama

    # A console shows the codes for colours as text until it is told otherwise.
    colorama.just_fix_windows_console()

_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


def say(*parts: str | tuple[str, str], to: TextIO | None = None) -> None:
    """Prints one line. A part is text, or text and the name of its style."""
    stream = to or sys.stdout
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    line = ""
    for part in parts:
        text, style = (part, "") if isinstance(part, str) else part
        line += f"\x1b[{_STYLES[style]}m{safe(text)}\x1b[0m" if coloured and style else safe(text)
    with paused():
        stream.write(line + "\n")


def tell(text: str) -> None:
    say(text, to=sys.stderr)


def show_findings(findings: list[Finding], to: TextIO | None = None) -> None:
    for finding in findings:
        place = finding.place
        label = (f"{finding.severity}[{finding.rule}]", "red" if finding.severity == ERROR else "yellow")
        say((place and place + ": ", "bold"), label, f": {finding.message}", to=to)
        # A mend's own further lines are to be pasted, so they are not indented.
        say(("  hint: ", "cyan"), "\n        ".join(finding.mend_lines), to=to)


def show_error(error: CannotJudge) -> None:
    say(("handover: error", "red"), f": {error.message}", to=sys.stderr)
    say(("  hint: ", "cyan"), error.mend, to=sys.stderr)


def as_cannot_judge(error: OSError) -> CannotJudge:
    place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
    if error.errno == errno.EROFS and place:
        return ReadOnly(f"{place}{error.strerror}", os.path.dirname(os.fsdecode(error.filename)))
    mend = "check the path, its permissions and the disk's free space, then run it again"
    return CannotJudge(f"{place}{error.strerror or error}", mend)


def show_table(heading: list[str], rows: list[list[tuple[str, str]]]) -> None:
    """Each cell is its text and the name of its style."""
    table = [[(name, "bold") for name in heading], *rows]
    widths = [max(len(row[column][0]) for row in table) + 2 for column in range(len(heading) - 1)]
    for row in table:
        say(*((text.ljust(width), style) for (text, style), width in zip(row, [*widths, 0], strict=True)))
