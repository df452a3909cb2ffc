"""The three session hooks. They always exit with 0: to an agent, any other code may mean "block"."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from handover import private, terminal
from handover.agents import every_agent
from handover.agents.shared import hook_runs, sessions
from handover.agents.shared.agent import Agent
from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge
from handover.boot.load import boot_load
from handover.chain.commit import Commit
from handover.git import walk
from handover.install import agent_settings
from handover.session import commits as own_commits
from handover.session.event import read_event
from handover.session.reminder import reminder
from handover.session.state import State, known_transcripts, state_of
from handover.session.todos import note_todos
from handover.snapshot import session_log
from handover.snapshot.reader import Reader
from handover.transcripts.archive import Archive
from handover.transcripts.finding import located, sweep

# What a start may spend on other sessions' transcripts. The next start takes up the rest.
_SWEEP_SECONDS = 5
# In a row, without the person having a say.
_MOST_TURNS_ASKED = 3


def run(hook: str, arguments: list[str]) -> int:
    session = _Session(hook)
    with session.whatever_goes_wrong():
        session.handle(" ".join(arguments).removeprefix("--agent").strip("= "))
    if session.answer or (session.agent and not session.agent.takes_silence):
        print(json.dumps(session.answer), flush=True)
    if session.git_dir:
        hook_runs.note_outcome(session.git_dir, hook, session.failure)
    return 0


def _project_around(folder: str) -> str:
    """The agent may have stepped into a nested repository, or out of the project."""
    named = [
        os.environ.get(agent.project_variable) for agent in every_agent().values() if agent.project_variable
    ]
    places = [Path(place).absolute() for place in (folder, *named, ".") if place]
    around = (parent for place in places for parent in (place, *place.parents))
    return str(next((place for place in around if (place / CONFIG_FILE).exists()), "."))


class _Session:
    def __init__(self, hook: str) -> None:
        self._hook = hook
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
            self.failure = self.failure or (f"{time.strftime('%Y-%m-%d %H:%M')}: {known.message}", known.fix)
            terminal.show_error(known)

    def handle(self, name: str) -> None:
        self._event = event = read_event()
        agents = every_agent()
        self.agent = next((agent for agent in agents.values() if agent.sent(event)), agents.get(name))
        # Even with no agent the project is wanted, for `doctor` to show the failure there.
        folder = (self.agent or Agent()).folder_of_event(event) or "."
        with Reader(_project_around(folder)) as self._reader:
            self.git_dir = self._reader.repository.git_dir
            if self.agent is None:
                raise CannotJudge(f"`{name}` is not an agent", f"give --agent {'|'.join(agents)}")
            is_spare = self.agent.name != name and self.agent.prefers_own_hooks
            if is_spare and agent_settings.is_set_up(self._reader.repository, self.agent):
                return
            self._id = self.agent.session_of_event(event)
            if not self._id:
                raise CannotJudge(
                    "its input is no JSON object with a session's id", "check the agent's version"
                )
            if os.path.lexists(os.path.join(self._reader.repository.top, CONFIG_FILE)):
                hook_runs.note_firing(self.git_dir, self.agent.name)
                sessions.note_activity(self.git_dir, self._id, ended=self._hook == "session-end")
                self._start(self.agent) if self._hook == "session-start" else self._end_of_turn(self.agent)

    @cached_property
    def _folder(self) -> Path:
        return private.made_folder(self._reader.repository)

    def _start(self, agent: Agent) -> None:
        booted = False
        with self.whatever_goes_wrong():
            with state_of(self._folder, self._id) as state:
                self._note_place(state, agent)
            self._note_todos(state)
        with self.whatever_goes_wrong():
            self.answer = agent.context(boot_load(self._reader, self._id).text)
        with self.whatever_goes_wrong(), state_of(self._folder, self._id) as state:
            booted = state.get("booted", False)
            state["booted"] = booted or bool(self.answer)
            with self.whatever_goes_wrong():
                place = (agent.name, state.get("transcript", ""), state["head"])
                state.setdefault(
                    "fingerprint", session_log.note_start(self._reader.repository, self._id, *place)
                )
        if booted and self._event.get("source") not in ("compact", "clear"):
            self.answer = {}
        archive = Archive(self._reader.repository, self._folder)
        sweep(
            archive,
            Path(self._reader.repository.top),
            [agent],
            known_transcripts(self._folder),
            _SWEEP_SECONDS,
        )

    def _end_of_turn(self, agent: Agent) -> None:
        with state_of(self._folder, self._id) as state:
            self._note_place(state, agent)
        with self.whatever_goes_wrong():
            source = located(Path(state.get("transcript", "")), self._id, agent.name)
            agent.write_out(source)
            if source.is_file():
                Archive(self._reader.repository, self._folder).save(
                    self._id, agent.name, source, state["keys"]
                )
            elif source.name and self._hook == "turn-end":
                raise CannotJudge(
                    f"the transcript {source} is not there", "check that the agent keeps transcripts"
                )
        with self.whatever_goes_wrong():
            self._note_todos(state)
        if self._hook == "turn-end":
            self._speak_up(agent, state)
        else:
            session_log.note_end(self._reader.repository, self._id, state.get("transcript", ""))

    def _note_todos(self, state: State) -> None:
        repository = self._reader.repository
        note_todos(
            repository, Archive(repository, self._folder), state, of_others=self._hook == "session-start"
        )

    def _speak_up(self, agent: Agent, state: State) -> None:
        """Each thing is said once. An agent's own flag against loops can be wrong, so turns are counted."""
        faults, due = [], None
        asked = state.get("turns_asked", 0)
        in_another_hooks_loop = not asked and agent.was_asked_for(self._event)
        if agent.may_go_on(self._event) and not in_another_hooks_loop and asked < _MOST_TURNS_ASKED:
            with self.whatever_goes_wrong():
                faults = own_commits.untold_faults(self._reader, state)
            # After the mends, which may change what a handover must say.
            due = None if faults or state.get("reminded") else reminder(self._reader, state)
        with state_of(self._folder, self._id) as state:
            faults = [fault for fault in faults if own_commits.name_of(fault) not in state.get("told", ())]
            text = own_commits.complaint(faults) if faults else None if state.get("reminded") else due
            state["told"] = [*state.get("told", ()), *map(own_commits.name_of, faults)]
            state["reminded"] = state.get("reminded") or bool(due)
            state["turns_asked"] = state.get("turns_asked", 0) + 1 if text else 0
        # Only once that is on disk: what isn't remembered would be said every turn.
        if text:
            self.answer = agent.one_more_turn(text)

    def _note_place(self, state: State, agent: Agent) -> None:
        """At a start too, since one follows a compaction in the middle of a turn."""
        commits = self._commits_since_last_hook(state)
        state["commits"] = sorted({*state.get("commits", ()), *(commit.sha for commit in commits)})
        state["keys"] = sorted({*state.get("keys", ()), *(key for commit in commits for key in commit.keys)})
        state.setdefault("first_head", state.get("head", self._reader.objects.commit("HEAD")))
        state.update(agent=agent.name, head=self._reader.objects.commit("HEAD"))
        if path := agent.transcript_of_event(self._event):
            state["transcript"] = os.path.abspath(os.path.expanduser(path))

    def _commits_since_last_hook(self, state: State) -> list[Commit]:
        before, tips = state.get("head"), self._reader.parents[:1]
        if "head" not in state or not tips or (before and not self._reader.objects.commit(before)):
            return []
        commits = walk.messages(self._reader.repository, [*tips, *([f"^{before}"] if before else [])])
        # Older ones came in by a pull or a switch of branch.
        return [commit for commit in commits if commit.time >= state["started"]]
