"""Each agent's documented input, through the command in its settings file."""

import json
import re
import shutil

import pytest
from agent_events import AGENTS, END, START, TURN, Agent
from harness import ROOT, Repo, slow

from handover.agents import every_agent as discovered
from handover.agents.shared import sessions
from handover.install.hook_script import CLIENT_HOOKS

# The settings file, and the events for start, turn end and session end.
every_agent = pytest.mark.parametrize("name", ["claude", *slow("codex", "gemini", "cursor")])


@every_agent
def test_a_start_gives_the_boot_load_once_and_again_after_compaction(repo, name):
    repo.hand_over(open={"flaky-ci": "Fails."})
    agent = Agent(repo, name)
    text = repo.json("boot")["text"]
    nested = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}
    expected = {"additional_context": text} if name == "cursor" else nested

    assert agent.fire(START, source="startup") == expected
    # Gemini CLI drops what a start gave it when it resumes.
    assert bool(agent.fire(START, source="resume")) == (agent.name == "gemini")
    assert agent.fire(START, source="compact") == expected


@every_agent
def test_a_turns_end_saves_and_reminds_once(repo, name):
    repo.configure("remind_after: 2\n")
    agent = Agent(repo, name)
    assert agent.fire(TURN) == {}
    repo.work("a")
    assert agent.fire(TURN, **{"loop_count": 1} if name == "cursor" else {"stop_hook_active": True}) == {}

    reminder = agent.fire(TURN)

    assert "handover new" in reminder.pop("followup_message" if name == "cursor" else "reason")
    assert reminder == {"cursor": {}, "gemini": {"decision": "deny"}}.get(name, {"decision": "block"})
    assert agent.fire(TURN) == {}
    agent.transcript.write_text(agent.transcript.read_text() * 2)
    assert agent.fire(END) == {}
    assert repo.handover("transcript", "show", "s-1", "--raw").stdout == agent.transcript.read_text()
    assert not [gate for gate in repo.json("doctor")["gates"] if "last run failed" in gate["detail"]]


def started(repo):
    agent = Agent(repo, "claude")
    agent.fire(START)
    return agent


@pytest.mark.usefixtures("quick_setup")
@pytest.mark.slow
def test_a_short_session_is_reminded_of_the_thread_that_it_named(repo):
    repo.work("earlier")
    agent = started(repo)
    repo.work("none")
    repo.work("covered")
    repo.hand_over()
    repo.commit("work: finish\n\nDone.\n\nCloses-Thread: covered", verify=False).ok()
    assert agent.fire(TURN) == {}
    repo.work("fresh")
    agent.fire(START, source="compact")
    repo.hand_over(commit=False)

    assert "this session's work on fresh." in agent.fire(TURN)["reason"]
    assert agent.fire(TURN) == {}


@pytest.mark.slow
@pytest.mark.usefixtures("quick_setup")
@pytest.mark.parametrize("change", ["thread", "file", "commit"])
def test_only_a_session_that_changed_something_is_reminded(repo, change):
    repo.configure("remind_after: 0\n")
    repo.handover("open", "a", "From an earlier session.").ok()
    agent = started(repo)
    assert agent.fire(TURN) == {}

    if change == "thread":
        repo.handover("update", "a", "From this one.").ok()
    elif change == "file":
        repo.write("half.py", "def half(")
    else:
        repo.work("none")

    assert "1 unwritten change" in agent.fire(TURN)["reason"]


@pytest.mark.usefixtures("quick_setup")
@pytest.mark.parametrize("case", ["turned off", *slow("topic branch", "pulled")])
def test_there_is_no_reminder(repo, case):
    if case == "turned off":
        repo.configure("remind_agents: false\nremind_after: 0\n")
    elif case == "topic branch":
        repo.switch("-c", "topic")
    agent = started(repo)
    author = repo.clone("other") if case == "pulled" else repo
    author.work("a")
    repo.git("pull", "-q", "--ff-only", str(author.path))

    assert agent.fire(TURN) == {}


@pytest.mark.slow
def test_cursor_running_claudes_hooks_too_boots_once(repo):
    cursor, claude = Agent(repo, "cursor"), Agent(repo, "claude")

    assert "additional_context" in claude.fire(START, cursor_version="2.0")
    assert cursor.fire(START) == {}


@pytest.mark.slow
def test_the_next_start_picks_up_what_a_crash_missed(repo):
    crashed = Agent(repo, "codex", "crashed")
    crashed.fire(START)
    crashed.transcript.write_text("Written before the crash.\n")

    Agent(repo, "claude", "next").fire(START, transcript_path=None)

    assert repo.handover("transcript", "show", "crashed", "--raw").stdout == "Written before the crash.\n"


@pytest.mark.slow
def test_a_handover_and_a_thread_know_their_session(repo):
    agent = Agent(repo, "cursor")
    agent.fire(START)
    repo.work("committed")
    repo.hand_over(open={"listed": "Open."})
    assert repo.json("show")["session"] == "s-1"
    agent.fire(END)
    repo.hand_over(open={"later": "Open."})
    assert "session" not in repo.json("show")

    found = {key: len(repo.json("transcript", "list", "--thread", key)["sessions"]) for key in repo.states()}

    assert found == {"committed": 1, "listed": 1, "later": 0}
    repo.handover("new", env={"CLAUDE_CODE_SESSION_ID": "from-env"}).ok()
    assert repo.json("show")["session"] == "from-env"


@pytest.mark.parametrize(
    ("words", "stdin", "said"),
    [
        ("turn-end --agent claude", "not JSON", "no JSON"),
        ("turn-end --agent nobody", '{"session_id": "s"}', "not an agent"),
        ("session-end --nonsense", "", "not an agent"),
        ("turn-end --agent=claude", '{"session_id": "s", "transcript_path": "/absent"}', "/absent"),
    ],
)
@pytest.mark.slow
def test_whatever_goes_wrong_it_exits_0_and_doctor_says_why(repo, words, stdin, said):
    assert repo.paste(f"handover-hook {words}", stdin=stdin).stdout == ""

    assert said in repo.handover("doctor").stdout


@pytest.mark.slow
def test_with_no_private_folder_it_still_boots_and_never_nags(repo):
    repo.configure("remind_after: 0\n")
    repo.git("config", "handover.privateDir", str(repo.path / "inside"))
    agent = Agent(repo, "claude")

    assert agent.fire(START)
    assert agent.fire(TURN) == {}
    assert "outside the repository" in repo.handover("doctor").stdout
    repo.git("config", "--unset", "handover.privateDir")
    agent.fire(START), agent.fire(TURN)
    assert repo.json("doctor")["ok"]


@every_agent
def test_settings_keep_everything_else_and_come_back_byte_for_byte(repo, name):
    path, start = AGENTS[name][:2]
    original = f'\ufeff{{ "model":"é",\r\n\t"hooks": {{"{start}": [{{"command": "mine"}}]}} }}'
    repo.write(path, original)

    for _ in range(2):
        repo.handover("init", "--agent", name).ok()

    settings = json.loads(repo.read(path))
    assert (settings["model"], settings["hooks"][start][0], len(settings["hooks"][start])) == (
        "é",
        {"command": "mine"},
        2,
    )
    repo.handover("uninstall").ok()
    assert (repo.path / path).read_bytes() == original.encode()


def test_uninstall_keeps_later_edits_and_removes_a_file_that_it_made(repo):
    repo.handover("install", "--agent", "claude", "--agent", "cursor").ok()
    repo.edit(".claude/settings.json", '"Stop"', '"Halt"')
    assert "lacks turn-end" in repo.handover("doctor").stdout
    repo.edit(".claude/settings.json", '{\n  "hooks"', '{"model": "x", "hooks"')

    repo.handover("uninstall").ok()

    assert json.loads(repo.read(".claude/settings.json")) == {"model": "x"}
    assert not (repo.path / ".cursor").exists()


def test_settings_that_cannot_be_merged_are_left_alone(repo):
    repo.write(".claude/settings.json", "{\n// a comment\n}")

    assert ".claude/settings.json:2:" in repo.handover("install", "--agent", "claude").stderr
    assert repo.read(".claude/settings.json") == "{\n// a comment\n}"


def test_the_hooks_find_the_project_from_a_nested_repository(repo):
    repo.git("init", "-q", "vendor")

    assert Agent(repo, "claude").fire(START, cwd=str(repo.path / "vendor"))


@pytest.mark.slow
def test_a_turn_compares_only_the_ends_of_a_transcript_and_the_sessions_end_all_of_it(repo):
    agent = Agent(repo, "claude")
    for line in ("First.\n" * 1000, "Second.\n", "Third.\n"):
        agent.transcript.write_text(agent.transcript.read_text() + line)
        agent.fire(TURN)
    agent.transcript.write_text(agent.transcript.read_text().replace("Second", "Edited"))

    for moment, version in ((TURN, 1), (END, 2)):
        agent.fire(moment)
        assert repo.json("transcript", "list")["sessions"][0]["version"] == version
    assert repo.handover("transcript", "show", "s-1", "--raw").stdout == agent.transcript.read_text()


def test_a_start_that_failed_is_tried_again(repo):
    agent = Agent(repo, "claude")
    repo.write(".handover.yaml", "subject_max: x\n")
    assert "could not say where the work stands" in str(agent.fire(START))
    repo.git("checkout", ".handover.yaml")

    assert "How to work here" in str(agent.fire(START, source="resume"))


NEW_AGENT = """
from handover.agents.shared.agent import Agent, TranscriptReader


class Reader(TranscriptReader):
    def read(self, line, record):
        return [self.from_user(record["asked"])] if "asked" in record else None


class Pilot(Agent):
    settings = ".pilot/hooks.json"
    events = (("begin", {}), ("pause", {}), ("end", {}))
    remark_at_install = "Restart Pilot."
    session_variable = "PILOT_SESSION"
    home = ".pilot"
    reader = Reader

    def context(self, text):
        return {"briefing": text}

    def transcripts(self, home, top):
        return home.glob("*.jsonl")

    def session_of_record(self, path, record):
        return record.get("flight")


AGENT = Pilot()
"""


@pytest.mark.slow
def test_a_new_agent_is_one_new_module(repo, sealed, tmp_path):
    shutil.copytree(ROOT / "handover", tmp_path / "copy/handover")
    shutil.copytree(ROOT / "hooks", tmp_path / "copy/hooks")
    Repo(tmp_path).write("copy/handover/agents/pilot.py", NEW_AGENT)
    Repo(sealed).write(".pilot/log.jsonl", '{"flight": "f-1", "asked": "Fix it"}\n')
    env = {"PYTHONPATH": str(tmp_path / "copy"), "PILOT_SESSION": "f-2"}

    def run(command, **options):
        return repo.paste(command, env=env, **options).stdout

    assert "Restart Pilot." in run("handover install --agent pilot")
    assert "ok   pilot: .pilot/hooks.json" in run("handover doctor")
    [start] = json.loads(repo.read(".pilot/hooks.json"))["hooks"]["begin"][0]["hooks"]
    assert list(json.loads(run(start["command"], stdin='{"session_id": "f-2"}'))) == ["briefing"]
    shown = json.loads(run("handover transcript show f-1 --json"))
    assert (shown["agent"], [(m["role"], m["text"]) for m in shown["messages"]]) == (
        "pilot",
        [("person", "Fix it")],
    )
    assert "session: f-2" in repo.read(run("handover new").strip())
    run("handover uninstall")
    assert not (repo.path / ".pilot").exists()


def test_only_an_agents_own_module_names_it():
    # These are names of users' files, whichever agent they use, and of a class in Python's library.
    users_files = r"CLAUDE\.md|\.claude/(memory|settings)|sqlite3\.Cursor"
    sources = {
        path: re.sub(users_files, "", path.read_text("utf-8")) for path in (ROOT / "handover").rglob("*.py")
    }

    for name in discovered():
        naming = [path for path, text in sources.items() if re.search(rf"(?i)(?<![a-z]){name}", text)]
        assert {path.relative_to(ROOT).with_suffix("").parts[1:3] for path in naming} == {("agents", name)}


def test_of_several_session_variables_one_always_wins(monkeypatch, tmp_path):
    for variable in ("GEMINI_SESSION_ID", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"):
        monkeypatch.setenv(variable, variable)
        assert sessions.current(str(tmp_path)) == variable


@pytest.mark.slow
def test_backups_sessions_and_failures_outlast_the_cache(repo):
    original = '\ufeff{ "model":"é" }'
    repo.write(".claude/settings.json", original)
    Agent(repo, "claude").fire(TURN, transcript_path="/absent")

    shutil.rmtree(repo.path / ".git/handover/cache")

    assert "/absent is not there" in repo.handover("doctor").stdout
    repo.hand_over(commit=False)
    assert repo.json("show")["session"] == "s-1"
    assert repo.json("uninstall")["removed"] == [*sorted(CLIENT_HOOKS), "claude"]
    assert repo.read(".claude/settings.json") == original
    assert {path.name for path in repo.path.glob(".git/handover/*")} == {"logbook", "worktree"}
