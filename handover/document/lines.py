"""The shapes of the lines in an entry's text."""

import re

BULLET = r"(?:[-*+]|\d{1,9}[.)])[ \t]+"
# Where a fold or a join begins another's text, which runs to the end.
LABEL = (
    r"(?:From\s+`[\w.-]+`(?:\s+\([^()]*\))?|On\s+the\s+other\s+side"
    r"|Closed\s+on\s+the\s+other\s+side\s+on\s+[\d-]+):"
)


def fence_after(fence: str | None, line: str) -> str | None:
    """The code fence that is open after the line, given the one that was before it."""
    found = re.match(r"\s*(`{3,}|~{3,})(?!.*`)", line)
    if found and fence:
        return None if found[1].startswith(fence) and not line[found.end() :] else fence
    return found[1] if found else fence
