"""The sessions in which a thread or a term has left a trace."""

import re
from collections.abc import Iterable

from handover.agents.shared.records import TOOL_CALL, as_record, flat
from handover.chain.steps import CARRIED
from handover.chain.timeline import Timeline
from handover.chain.view import View
from handover.transcripts.archive import Saved
from handover.transcripts.messages import messages

# How much of the lines before is searched with each line, for a term that runs over a line's end.
_OVERLAP = 500


def behind_thread(sessions: list[Saved], view: View, key: str) -> list[Saved]:
    """Those that changed its entry, were running while it was committed to, or typed its `Thread:` line."""
    events = Timeline.of(view.written).events(view, [key])[key]
    changers = [
        event.handover for event in events if event.handover in view.handovers.paths and event.kind != CARRIED
    ]
    authors = {view.handovers[name].front.session for name in changers if name}
    line = re.compile(rf"(?i)(?:\b|\\n)thread: *(?:[\w.-]+, *)*{re.escape(key)}(?![._-]?[a-z0-9])")
    return [
        saved
        for saved in sessions
        if saved.session.id in authors or key in saved.session.keys or _typed(saved, key, line)
    ]


def _typed(saved: Saved, key: str, line: re.Pattern[str]) -> bool:
    mentions = (
        name
        for name in saved.session.files
        if any(key.encode() in data.lower() for data in saved.lines(name))
    )
    return any(
        m.role == TOOL_CALL and line.search(m.text) for name in mentions for m in messages(saved, name)
    )


def holds_anywhere(saved: Saved, pattern: re.Pattern[str]) -> bool | None:
    """In any version. None if it was not found, but may be in a file that is not UTF-8 text."""
    versions = map(saved.at_version, range(saved.session.version, 0, -1))
    answer: bool | None = False
    for version in versions:
        for name in version.session.files:
            if found := _holds(version.lines(name), pattern):
                return True
            answer = None if found is None else answer
    return answer


def _holds(lines: Iterable[bytes], pattern: re.Pattern[str]) -> bool | None:
    is_text, text = True, ""
    for data in lines:
        line = data.decode(errors="replace")
        is_text = is_text and line.encode() == data and "\0" not in line
        text = f"{text[-_OVERLAP:]}\n{line}"
        # JSON can escape a letter in more ways than a pattern spells out.
        if pattern.search(text) or ("\\" in line and pattern.search(flat(as_record(data)))):
            return True
    return False if is_text else None
