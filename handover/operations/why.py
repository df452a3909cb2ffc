"""`handover why`."""

import os
import re
from typing import NamedTuple

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.results import CommitId, Key
from handover.base.text import count, iso_date
from handover.chain.commit import Commit
from handover.chain.threads import CLOSED, State
from handover.chain.timeline import Timeline
from handover.chain.view import View
from handover.document.lessons import Lesson
from handover.git import walk
from handover.git.blame import blame
from handover.logbook.upcoming import current
from handover.message.forge_shapes import pull_request_in
from handover.message.reading import Message
from handover.recall.about_files import Recall
from handover.snapshot import private
from handover.snapshot.reader import Reader, open_project
from handover.stories.selection import path_in
from handover.system import disk


class Reason(NamedTuple):
    commit: CommitId
    date: str
    author: str
    subject: str
    body: str
    pull_request: int | None


class ThreadBehind(NamedTuple):
    key: Key
    state: State
    text: str
    # A closed thread's last open text.
    about: str | None
    lessons: list[Lesson]
    command: str


class NoteAbout(NamedTuple):
    path: str
    description: str
    # Present for a private note.
    caution: str | None
    command: str


class SessionBehind(NamedTuple):
    id: str
    agent: str
    command: str


class Why(NamedTuple):
    path: str
    line: int | None
    # For a line, the one that last changed it.
    commits: list[Reason]
    threads: list[ThreadBehind]
    notes: list[NoteAbout]
    sessions: list[SessionBehind]


def why(place: str) -> Why:
    """`place` is a path, perhaps with `:LINE`."""
    numbered = None if os.path.lexists(place) else re.fullmatch(r"(.+):([1-9][0-9]{0,8})", place)
    given, line = (numbered[1], int(numbered[2])) if numbered else (place, None)
    with open_project() as reader:
        path, view = path_in(reader, given), current(reader)
        if os.path.isdir(given):
            raise CannotJudge(
                f"`{given}` is a folder", shell.command("handover", "threads", "--all", "--touching", given)
            )
        if line and line > (length := len((disk.read_if_there(given) or b"").splitlines())):
            raise CannotJudge(
                f"`{given}` has {count(length, 'line')}",
                shell.command("handover", "why", *shell.operands(given)),
            )
        code = reader.code
        is_committed = bool(code.parents and code.objects.get(f"{code.parents[0]}:{path}"))
        blamed = blame(code.repository, path, line) if is_committed and os.path.lexists(given) else []
        commits = walk.messages_of(code.repository, dict.fromkeys(sha for sha, _ in blamed))
        commits.sort(key=lambda commit: -commit.time)
        recall, names = Recall(reader, view), {path, *(name for _, name in blamed)}
        # The line's own threads come first. A dead end may have left no line, and so only its lessons.
        timeline = Timeline.of(view.written)
        keys = [key for commit in commits for key in timeline.keys_of(commit)]
        # A squash leaves a recorded commit only its files.
        if not (line and keys):
            keys += [key for key, files in timeline.files.items() if files & names]
        learned = [one.key for one in recall.lessons_about(names)]
        keys = [key for key in dict.fromkeys(keys + learned if line else learned + keys) if view.state(key)]
        if not (keys or is_committed or os.path.lexists(given)):
            raise CannotJudge(f"there is no file `{given}`", "give a file's path, with :LINE if you like")
        view.handovers.load_closings([key for key in keys if key not in view.open])
        notes = [
            NoteAbout(one.shown, one.note.description, one.store.caution, _show("note", one.note.stem))
            for _, one in recall.notes_about(names)
        ]
        reasons = [_reason(view, commit) for commit in commits] if line else []
        return Why(
            path, line, reasons, [_thread(view, key) for key in keys], notes, _sessions(code, view, keys)
        )


def _show(kind: str, name: str) -> str:
    return shell.command("handover", kind, "show", *shell.operands(name))


def _reason(view: View, commit: Commit) -> Reason:
    message = Message(commit.message)
    number = Timeline.of(view.written).pull_request_of(commit.sha) or pull_request_in(
        commit.message, is_merge=False
    )
    return Reason(commit.sha, iso_date(commit.time), commit.author, message.subject, message.body(), number)


def _thread(view: View, key: str) -> ThreadBehind:
    story = shell.command("handover", "thread", key)
    return ThreadBehind(
        key, view.state(key) or CLOSED, view.text_of(key), view.about(key), view.lessons_of(key), story
    )


def _sessions(reader: Reader, view: View, keys: list[str]) -> list[SessionBehind]:
    """Those that were running while one of the threads was committed to, or that recorded such a commit."""
    if not (keys and private.folder(reader.repository).exists()):
        return []
    from handover.transcripts.archive import Archive

    timeline = Timeline.of(view.written)
    recording = {order[:2] for key in keys for order, *_ in timeline.recorded.get(key, ())}
    writers = {
        view.handovers[name].front.session
        for name, record in timeline.records.items()
        if record[0][:2] in recording
    }
    sessions = (saved.session for saved in Archive(reader.repository).sessions())
    return [
        SessionBehind(one.id, one.agent, _show("transcript", one.id))
        for one in sessions
        if one.id in writers or set(one.keys) & set(keys)
    ]
