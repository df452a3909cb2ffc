"""What a private project's handover records of its session, since no commit there names a thread.

These are further fields of the front matter. Someone's own fields of the same names are left as they are.
"""

import datetime
import re
from typing import NamedTuple

from handover.base.text import iso_date

_TEXT = r'"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u[0-9a-f]{4})*+"'
_COMMIT = r'"[0-9a-f]{40,64} 2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00 ' + _TEXT[1:]
# Its lines, each after a newline.
AS_WRITTEN = rf"\nbranch: ({_TEXT})(?:\ncommits:((?:\n  - {_COMMIT})++))?(?:\nfiles:((?:\n  - {_TEXT})++))?"


class RecordedCommit(NamedTuple):
    sha: str
    # Its author's. With the subject, it tells the commit again after a rebase.
    time: int
    subject: str


class SessionWork(NamedTuple):
    # Empty where HEAD was detached.
    branch: str
    commits: tuple[RecordedCommit, ...] = ()
    # Those that the commits changed. The commits themselves may be squashed, or be on another machine.
    files: tuple[str, ...] = ()

    def put_in(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        """A front matter's further lines, with these in place of any earlier ones."""
        commits = [f"{sha} {iso_date(time)} {subject}" for sha, time, subject in self.commits]
        own = [f"branch: {_quoted(self.branch)}"]
        for name, texts in (("commits", commits), ("files", self.files)):
            if texts:
                own += [f"{name}:", *(f"  - {_quoted(text)}" for text in texts)]
        ours = r"\n(?:branch|commits|files):.*(?:\n[ -].*)*"
        return (*own, *re.sub(ours, "", _joined(lines)).split("\n")[1:])


def work_in(lines: tuple[str, ...]) -> SessionWork | None:
    """From a front matter's further lines."""
    if not (found := lines and re.search(AS_WRITTEN, _joined(lines))):
        return None
    commits, files = (
        [_unquoted(item) for item in (part or "").split("\n  - ")[1:]] for part in found.groups()[1:]
    )
    try:
        return SessionWork(_unquoted(found[1]), tuple(map(_commit, commits)), tuple(files))
    except ValueError:  # a date was edited by hand
        return None


def _commit(text: str) -> RecordedCommit:
    sha, date, subject = text.split(" ", 2)
    return RecordedCommit(sha, int(datetime.datetime.fromisoformat(date).timestamp()), subject)


def _joined(lines: tuple[str, ...]) -> str:
    return "".join(f"\n{line}" for line in lines)


def _quoted(text: str) -> str:
    import json

    return json.dumps(text, ensure_ascii=not text.isprintable())


def _unquoted(text: str) -> str:
    if "\\" not in text:
        return text[1:-1]
    import json

    return str(json.loads(text))
