"""Users' text in Markdown that a forge will render.

It goes in as code: backslashes stop markup, but not GitHub's mentions, emoji and links to issues.
"""

import re
from itertools import count

from handover.base.text import one_line, safe

# Too short to hold every run of up to 80 backticks, the longest that GitHub takes for a delimiter.
_LONGEST = 1000


def inline(text: str) -> str:
    """On one line, cut short if it is very long."""
    text = safe(one_line(text, _LONGEST))
    runs = set(map(len, re.findall("`+", text)))
    ticks = "`" * next(length for length in count(1) if length not in runs)
    return f"{ticks} {text} {ticks}" if runs or not text else f"`{text}`"


def block(text: str) -> str:
    """Indented, so that there is no fence to close. It must follow a paragraph and a blank line."""
    return "\n".join(f"    {line}" for line in safe(text).split("\n"))
