"""The last session in this work tree, if it changed something and wrote no handover."""

from typing import NamedTuple

from handover.base.text import ago, one_line
from handover.boot import session_log
from handover.boot.section import Section, record, section, word
from handover.boot.session_log import Logged
from handover.chain.view import View
from handover.git import walk
from handover.logbook.own_commits import recorded_since
from handover.snapshot.reader import Reader


class Unfinished(NamedTuple):
    id: str
    started: int
    is_live: bool
    # The last thing asked and the last thing answered. None if there is no transcript.
    words: tuple[str, str] | None


def unfinished_session(reader: Reader, view: View, own: str | None) -> Unfinished | None:
    """`own` is the session that is booting, if the caller knows."""
    repository = reader.code.repository
    if not (log := session_log.read(repository.git_dir)):
        return None
    from handover.agents.shared import sessions  # which a work tree without agents need not load

    live, agent = sessions.live(repository.git_dir), sessions.running_agent()
    log.pop(own or (agent.session_of_command() if agent else ""), None)
    for name, logged in reversed(log.items()):
        if logged.changed_something(reader.project):
            if _has_handed_over(reader, view, name, logged):
                return None
            from handover.transcripts.last_words import last_words

            words = last_words(repository, name, logged.agent, logged.transcript)
            return Unfinished(name, logged.started, name in live, words)
        if own or name not in live:  # otherwise it may be the one that asks
            break
    return None


def _has_handed_over(reader: Reader, view: View, name: str, logged: Logged) -> bool:
    """It has, or someone in this work tree has since, on whichever branch."""
    handovers = view.handovers
    for one in (*handovers.heads, *handovers.uncommitted):
        front = handovers[one].front
        if front.session == name or (handovers.is_uncommitted(one) and (front.time or 0) >= logged.started):
            return True
    code = reader.code.repository
    if any(work.branch == (code.branch or "") for work in recorded_since(handovers, logged.started)):
        return True
    changes = walk.changes_of(code, logged.commits(code)).values()
    return any(view.config.is_handover(path) and not before for some in changes for path, _, before in some)


def last_session_section(session: Unfinished | None, limit: int) -> Section:
    if session is None or not limit:
        return Section()
    still = " It may still be running." if session.is_live else ""
    lines = [f"It began {ago(session.started)}, changed something, and wrote no handover.{still}"]
    if session.words:
        said = zip(("Last asked", "Last answered"), session.words, strict=True)
        lines += record(*(f"{label}: {one_line(text, limit)}" for label, text in said if text))
        lines.append(f"To read the rest: `handover transcript show {word(session.id, 'ID')}`")
    return section("The last session here", lines)
