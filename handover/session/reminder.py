"""Whether a session should be asked to hand over, and in what words."""

from handover.base.text import count, one_line
from handover.boot.session_log import fingerprint
from handover.chain.ledger import Ledger
from handover.gate import verdict
from handover.git import refs
from handover.logbook.upcoming import Upcoming
from handover.session.state import State
from handover.snapshot.reader import Reader

_HOW = "At a good stopping point, `handover new -m TITLE --commit` writes one."


def reasons(reader: Reader, state: State) -> list[str]:
    """Why a handover is due."""
    if not reader.config.remind_agents:
        return []
    upcoming, own = Upcoming(reader), _own_commits(reader, state)
    view = upcoming.view
    found = [
        finding.message for finding in verdict.judge(reader, view.written) if finding.rule == "handover-due"
    ]
    if changes := len(view.unwritten_times):
        found.append(f"this work tree has {count(changes, 'unwritten change')} to threads")
    if any(commit.sha in own for commit in upcoming.commits_to_record or ()):
        found.append("no handover records this session's commits")
    if keys := _left_uncovered(reader, own):
        found.append(f"no committed handover covers this session's work on {one_line(', '.join(keys), 200)}")
    return found


def worded(reader: Reader, state: State, why: list[str]) -> str | None:
    """None for a session that has changed nothing. One whose start was not seen may have changed anything."""
    if not why or (
        not _own_commits(reader, state) and state.get("fingerprint") == fingerprint(reader.project)
    ):
        return None
    return f"A handover is due: {'; '.join(why)}. {_HOW} This reminder comes once a session."


def _own_commits(reader: Reader, state: State) -> set[str]:
    """Of those that appeared while it ran, the ones that no pull brought."""
    appeared = set(state.get("commits", ()))
    made_here = refs.made_here(reader.code.repository) if appeared else None
    return appeared if made_here is None else appeared & made_here


def _left_uncovered(reader: Reader, own: set[str]) -> list[str]:
    """Only on the default branch, so that a short-lived branch needs no handover of its own."""
    repository, config = reader.repository, reader.config
    if not (own and reader.parents) or repository.branch != reader.default_branch.name:
        return []
    committed = Ledger(reader.revision(reader.parents[0], config))
    return sorted(
        key
        for key, commits in committed.uncovered.items()
        if key not in committed.closing and any(commit.sha in own for commit in commits)
    )
