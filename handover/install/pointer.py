"""The lines in AGENTS.md that lead an agent to the tool, where there are no hooks for it."""

import re

from handover.base.errors import CannotJudge, Malformed
from handover.base.text import decode
from handover.install.settings_files import SettingsFiles

# In place of an agent's name.
ANY = "any"
FILE = "AGENTS.md"

_LINES = (
    b"Run `handover boot` before anything else: it says where the work stands, and how to record yours.",
    b"Before you stop, run `handover new -m TITLE --commit`. <!-- handover install -->",
)
# One paragraph, however a formatter has wrapped it.
_OURS = rb"Run\s+`handover\s+boot`(?:(?!\n\s*\n).)*?<!--\s+handover\s+install\s+-->"


def add(files: SettingsFiles) -> str:
    """Returns what it did. The file keeps its kind of line end, and ends with one only if it did."""
    if files.repository is None:
        raise CannotJudge(
            f"`--agent {ANY}` changes the repository's {FILE}, so it can't be yours alone",
            "tell your agent: run `handover boot`",
        )
    old = files.read(FILE)
    if old and re.search(_OURS, old, re.DOTALL):
        return f"{FILE} has the lines about the tool"
    try:
        decode(old or b"")
    except Malformed as fault:
        raise fault.in_file(FILE) from None
    end = b"\r\n" if b"\r\n" in (old or b"") else b"\n"
    if old is None:
        files.put(FILE, end.join([*_LINES, b""]))
    elif old.endswith(b"\n"):
        files.put(FILE, end.join([old, *_LINES, b""]))
    else:
        files.put(FILE, end.join([old, b"", *_LINES]))
    return f"added two lines about the tool to {FILE}"


def remove(files: SettingsFiles) -> bool:
    """Returns whether there was one. It goes with just the line ends that came with it."""
    old = files.read(FILE) or b""
    new = re.sub(rb"(?:\r?\n)?%s\r?\n|(?:\r?\n){0,2}%s\Z" % (_OURS, _OURS), b"", old, flags=re.DOTALL)
    if new != old:
        files.put(FILE, new if new or not old.startswith(b"Run") else None)
    return new != old
