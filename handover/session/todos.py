"""Reading sessions' todo lists, for `boot` and `new` to find."""

import time
from pathlib import Path

from handover.agents import every_agent
from handover.agents.shared import sessions
from handover.base.secrets import Masker
from handover.base.text import one_line
from handover.git.repository import Repository
from handover.session.state import State
from handover.snapshot import todos
from handover.snapshot.todos import TodoList
from handover.system import local_state
from handover.transcripts.archive import Archive
from handover.transcripts.finding import located

_LONGEST = 400
# How far each transcript has been searched, and where its lines about todos are.
_BOOKMARKS = "todo-lines"


def record_todos(repository: Repository, archive: Archive, state: State, *, of_others: bool) -> None:
    """Reads this session's list and, if asked, those of others, which may have crashed in mid-turn."""
    live, own = sessions.live(repository.git_dir), state["id"]
    until = todos.handed_over_until(repository)
    with todos.changing(repository.git_dir) as lists:
        bookmarks = local_state.recall_rows(repository.git_dir, _BOOKMARKS, lambda row: isinstance(row, dict))
        before = lists.pop(own, None)
        lists[own] = TodoList(state["agent"], state.get("transcript", ""), before.items if before else {})
        for session, one in list(lists.items()):
            if session == own or (of_others and not one.is_final):
                lists[session] = one = one._replace(
                    items=_items(session, one, bookmarks.setdefault(session, {})),
                    is_final=session not in live,
                )
            is_spent = session != own and one.is_final and all(seen <= until for seen in one.items.values())
            if is_spent or archive.was_removed(session):
                del lists[session]
        local_state.keep(repository.git_dir, _BOOKMARKS, {s: bookmarks[s] for s in lists if s in bookmarks})


def _items(session: str, known: TodoList, bookmark: State) -> dict[str, float]:
    transcript = located(Path(known.transcript), session, known.agent)
    if agent := every_agent().get(known.agent):
        agent.write_out(transcript)
    if not (agent and transcript.is_file()):
        return known.items
    texts = map(_fit_to_keep, agent.unfinished_todos(transcript, session, bookmark))
    now = time.time()
    return {text: known.items.get(text, now) for text in texts if text}


def _fit_to_keep(text: str) -> str:
    """It may end up in a handover."""
    return one_line(Masker().mask(text.encode(errors="replace").decode()), _LONGEST)
