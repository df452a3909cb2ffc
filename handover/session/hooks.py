"""The session hooks. They always exit with 0: to an agent, any other code may mean "block"."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from handover.agents import every_agent
from handover.agents.shared import sessions
from handover.agents.shared.agent import FILE_TOUCHED, TURN_START, Agent, is_installed
from handover.agents.shared.records import Record, lines_with
from handover.base.errors import CannotJudge
from handover.boot import session_log
from handover.chain.commit import Commit
from handover.git import walk
from handover.git.objects import Objects
from handover.git.repository import Repository
from handover.logbook.book import Logbook
from handover.session.projects import projects_around
from handover.session.state import State, has_state, known_transcripts, state_of
from handover.session.todos import record_todos
from handover.snapshot import hook_runs, private
from handover.snapshot.project import find_project
from handover.system import terminal
from handover.transcripts import swept
from handover.transcripts.archive import Archive
from handover.transcripts.finding import located, sweep

if TYPE_CHECKING:
    from handover.snapshot.reader import Reader

# What a start may spend on other sessions' transcripts. The next start takes up the rest.
_SWEEP_SECONDS = 5
# In a row, without the person having a say.
_MOST_TURNS_ASKED = 3
_NO_BOOT_LOAD = "handover could not say where the work stands. `handover boot` says why."


def run(hook: str, options: str, event: Record) -> int:
    session, named = _Session(hook, event), re.search(r"--agent[= ]+(\w+)", options)
    with session.whatever_goes_wrong():
        session.handle(named[1] if named else options, is_users="--user" in options)
    if session.answer or (session.agent and not session.agent.takes_silence):
        print(json.dumps(session.answer), flush=True)
    if session.git_dir:
        hook_runs.record_outcome(session.git_dir, hook, session.failure)
    return 0


def _has_compacted(agent: Agent, state: State) -> bool:
    """Since this was last asked."""
    transcript = Path(state.get("transcript", ""))
    if not (agent.sign_of_compaction and transcript.is_file()):
        return False
    bookmark = state.setdefault("compactions", {})
    known = len(bookmark.get("starts", ()))
    return len(lines_with(transcript, (agent.sign_of_compaction,), bookmark)) > known


class _Session:
    def __init__(self, hook: str, event: Record) -> None:
        self._hook, self._event = hook, event
        self.agent: Agent | None = None
        self.answer: dict[str, Any] = {}
        self.git_dir: str | None = None
        self.failure: tuple[str, str] | None = None

    @contextmanager
    def whatever_goes_wrong(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            known = terminal.as_cannot_judge(error) if isinstance(error, OSError) else error
            if not isinstance(known, CannotJudge):
                known = CannotJudge(repr(error), "report this as a bug in handover")
            self.failure = self.failure or (f"{time.strftime('%Y-%m-%d %H:%M')}: {known.message}", known.mend)
            terminal.show_error(known)

    def handle(self, name: str, *, is_users: bool) -> None:
        agents = every_agent()
        self.agent = agent = next((one for one in agents.values() if one.sent(self._event)), agents.get(name))
        self._id = agent.session_of_event(self._event) if agent else ""
        # Even with no agent the project is wanted, for `doctor` to show the failure there.
        self._repository = Repository(self._top())
        with ExitStack() as self._open:
            self._objects = self._open.enter_context(closing(Objects(self._repository)))
            self.git_dir = self._repository.git_dir
            if agent is None:
                raise CannotJudge(f"`{name}` is not an agent", f"give --agent {'|'.join(agents)}")
            if self._is_spare(agent, is_own=agent.name == name, is_users=is_users):
                return
            if not self._id:
                cause = "its input is no JSON object with a session's id"
                raise CannotJudge(cause, "check the agent's version")
            self._project = find_project(self._repository)
            if self._hook == FILE_TOUCHED:
                self._recall(agent)
            elif self._project.is_set_up:
                with self.whatever_goes_wrong():  # outside any sandbox, so this moves what waits
                    self._logbook = Logbook(self._project)
                hook_runs.record_firing(self.git_dir, agent.name)
                sessions.record_activity(self.git_dir, self._id, ended=self._hook == "session-end")
                {"session-start": self._start, TURN_START: self._start_of_turn}.get(
                    self._hook, self._end_of_turn
                )(agent)

    def _top(self) -> str:
        """A session stays with the project where it began, in whichever of its work trees it is now."""
        projects = projects_around(self._event, thoroughly=self._hook == "session-start")
        if projects[1:] and self._id:
            for project in projects:
                with suppress(CannotJudge):
                    if has_state(private.folder(Repository(project)), self._id):
                        return project
        return projects[0] if projects else "."

    def _is_spare(self, agent: Agent, *, is_own: bool, is_users: bool) -> bool:
        """An agent may run the user's hooks, the project's and another agent's. Only the first act."""
        if is_own and is_users:
            return False
        top = self._repository.top
        if is_installed(agent.user_folder / agent.user_settings):
            from handover.install.agent_settings import users_own_will_run

            if users_own_will_run(agent, self._hook):
                return True
        return not is_own and agent.prefers_own_hooks and is_installed(Path(top, agent.settings))

    @cached_property
    def _reader(self) -> Reader:
        from handover.snapshot.reader import Reader  # which most turns do without

        return self._open.enter_context(Reader(self._project))

    @cached_property
    def _folder(self) -> Path:
        """Making it also notes how other clones will find it, which once in a session is enough."""
        folder = private.folder(self._repository)
        return folder if has_state(folder, self._id) else private.made_folder(self._repository)

    def _start(self, agent: Agent) -> None:
        hook_runs.record_start(self._repository.git_dir)
        with self.whatever_goes_wrong():
            with state_of(self._folder, self._id) as state:
                self._record_place(state, agent)
            self._record_todos(state)
        with self.whatever_goes_wrong():
            self._boot(agent)
        with self.whatever_goes_wrong(), state_of(self._folder, self._id) as state:
            if self._has_boot_load(agent, state):
                self.answer = {}
            elif self.answer:
                state.update(booted=self._hook, just_booted=True)
            else:  # the agent would otherwise take it that no work is open
                self.answer = agent.context(_NO_BOOT_LOAD)
            with self.whatever_goes_wrong():
                place = (agent.name, state.get("transcript", ""), state["head"])
                state.setdefault("fingerprint", session_log.record_start(self._project, self._id, *place))
        top, known = Path(self._repository.top), known_transcripts(self._folder)
        transcripts = [
            *(located(path, *whose) for path, whose in known.items()),
            *agent.transcripts(agent.home_folder, top),
        ]
        if not swept.all_are_saved(
            self._folder, transcripts, but=Path(agent.transcript_of_event(self._event))
        ):
            _, unread = sweep(Archive(self._repository, self._folder), top, [agent], known, _SWEEP_SECONDS)
            if unread:
                raise unread[0]

    def _has_boot_load(self, agent: Agent, state: State) -> bool:
        source, given_by = self._event.get("source"), state.get("booted")
        # Those that take it with a prompt keep it only there when they resume.
        is_dropped = source == "resume" and agent.prompt_event and given_by != TURN_START
        return not (
            _has_compacted(agent, state) or source in ("compact", "clear") or is_dropped or not given_by
        )

    def _boot(self, agent: Agent) -> None:
        from handover.boot.load import boot_load

        self.answer = agent.context(boot_load(self._reader, self._id, agent.context_limit).text)

    def _recall(self, agent: Agent) -> None:
        from handover.session.recalling import news

        if text := news(self._reader, self._event):
            self.answer = agent.context(text, agent.tool_event[0] if agent.tool_event else "")

    def _start_of_turn(self, agent: Agent) -> None:
        with state_of(self._folder, self._id) as state:
            state["transcript"] = agent.transcript_of_event(self._event) or state.get("transcript", "")
            # A start may be told of another transcript, and so miss a compaction that it has made up for.
            if _has_compacted(agent, state) and not state.get("just_booted"):
                self._boot(agent)
                state["booted"] = self._hook

    def _end_of_turn(self, agent: Agent) -> None:
        with state_of(self._folder, self._id) as state:
            self._record_place(state, agent)
            state["just_booted"] = False
        with self.whatever_goes_wrong():
            source = located(Path(state.get("transcript", "")), self._id, agent.name)
            agent.write_out(source)
            if source.is_file():
                archive, is_last = Archive(self._repository, self._folder), self._hook == "session-end"
                signatures = {source: swept.signature(source)} if is_last else {}
                archive.save(self._id, agent.name, source, state["keys"], in_passing=not is_last)
                swept.record_saved(self._folder, signatures)
            elif source.name and self._hook == "turn-end":
                raise CannotJudge(
                    f"the transcript {source} is not there", "check that the agent keeps transcripts"
                )
        with self.whatever_goes_wrong():
            self._record_todos(state)
        if self._hook == "session-end":
            session_log.record_end(self._project, self._id, state.get("transcript", ""))
        elif self._may_have_news(state):
            self._speak_up(agent, state)

    def _may_have_news(self, state: State) -> bool:
        """Most turns make no commit and change no thread, so nothing can be due that wasn't before."""
        may_be_due = not state.get("reminded") and bool(self._logbook.untaken_keys())
        return may_be_due or state.get("quiet_at", "") != state["head"] or bool(state.get("turns_asked"))

    def _record_todos(self, state: State) -> None:
        repository = self._repository
        record_todos(
            repository, Archive(repository, self._folder), state, of_others=self._hook == "session-start"
        )

    def _speak_up(self, agent: Agent, state: State) -> None:
        """Each thing is said once. An agent's own flag against loops can be wrong, so turns are counted."""
        from handover.session import commits as own_commits
        from handover.session import reminder

        faults, due, quiet_at = [], None, ""
        asked = state.get("turns_asked", 0)
        in_another_hooks_loop = not asked and agent.was_asked_for(self._event)
        if agent.may_go_on(self._event) and not in_another_hooks_loop and asked < _MOST_TURNS_ASKED:
            with self.whatever_goes_wrong():
                faults = own_commits.untold_faults(self._reader, state)
            # After the mends, which may change what a handover must say.
            reasons = [] if faults or state.get("reminded") else reminder.reasons(self._reader, state)
            due = reminder.worded(self._reader, state, reasons)
            quiet_at = "" if faults or reasons or self.failure else state["head"]
        with state_of(self._folder, self._id) as state:
            faults = [fault for fault in faults if own_commits.name_of(fault) not in state.get("told", ())]
            text = own_commits.complaint(faults) if faults else None if state.get("reminded") else due
            state["told"] = [*state.get("told", ()), *map(own_commits.name_of, faults)]
            state["reminded"] = state.get("reminded") or bool(due)
            state["quiet_at"] = quiet_at
            state["turns_asked"] = state.get("turns_asked", 0) + 1 if text else 0
        # Only once that is on disk: what isn't remembered would be said every turn.
        if text:
            self.answer = agent.one_more_turn(text)

    def _record_place(self, state: State, agent: Agent) -> None:
        """At a start too, since one follows a compaction in the middle of a turn."""
        commits = self._commits_since_last_hook(state)
        state["commits"] = sorted({*state.get("commits", ()), *(commit.sha for commit in commits)})
        state["keys"] = sorted({*state.get("keys", ()), *(key for commit in commits for key in commit.keys)})
        state.setdefault("first_head", state.get("head", self._objects.commit("HEAD")))
        state.update(agent=agent.name, head=self._objects.commit("HEAD"))
        if path := agent.transcript_of_event(self._event):
            state["transcript"] = os.path.abspath(os.path.expanduser(path))

    def _commits_since_last_hook(self, state: State) -> list[Commit]:
        before, tip = state.get("head"), self._objects.commit("HEAD")
        if "head" not in state or tip in (None, before) or (before and not self._objects.commit(before)):
            return []
        commits = walk.messages(self._repository, [tip or "", *([f"^{before}"] if before else [])])
        # Older ones came in by a pull or a switch of branch.
        return [commit for commit in commits if commit.time >= state["started"]]
