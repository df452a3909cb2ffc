"""Each agent's documented input, through the command in its settings file."""

import json

import pytest

# The settings file, and the events for start, turn end and session end.
AGENTS = {
    "claude": (".claude/settings.json", "SessionStart", "Stop", "SessionEnd"),
    "codex": (".codex/hooks.json", "SessionStart", "Stop", "SessionEnd"),
    "gemini": (".gemini/settings.json", "SessionStart", "AfterAgent", "SessionEnd"),
    "cursor": (".cursor/hooks.json", "sessionStart", "stop", "sessionEnd"),
}
START, TURN, END = 1, 2, 3
every_agent = pytest.mark.parametrize("name", AGENTS)


class Agent:
    def __init__(self, repo, name, session="s-1"):
        self.repo, self.name, self.session = repo, name, session
        self.transcript = repo.path.parent / f"{session}.jsonl"
        self.transcript.write_text('{"type":"user","message":{"role":"user","content":"Hello"}}\n')
        repo.handover("install", "--agent", name).ok()

    def fire(self, moment, **more):
        event = AGENTS[self.name][moment]
        [entry] = json.loads(self.repo.read(AGENTS[self.name][0]))["hooks"][event]
        fields = {"hook_event_name": event, "transcript_path": str(self.transcript)}
        if self.name == "cursor":
            fields |= {
                "conversation_id": self.session,
                "cursor_version": "2.0",
                "workspace_roots": [str(self.repo.path)],
            }
        else:
            fields |= {"session_id": self.session, "cwd": str(self.repo.path)}
            [entry] = entry["hooks"]
        command = entry["command"].removesuffix(" || exit 0")
        return json.loads(self.repo.paste(command, stdin=json.dumps(fields | more), cwd="..").stdout or "{}")


@every_agent
def test_a_start_gives_the_boot_load_once_and_again_after_compaction(repo, name):
    repo.hand_over(open={"flaky-ci": "Fails."})
    agent = Agent(repo, name)
    text = repo.json("boot")["text"]
    nested = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}
    expected = {"additional_context": text} if name == "cursor" else nested

    assert agent.fire(START, source="startup") == expected
    assert agent.fire(START, source="resume") == {}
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
    assert repo.json("doctor")["ok"]


def test_cursor_running_claudes_hooks_too_boots_once(repo):
    cursor, claude = Agent(repo, "cursor"), Agent(repo, "claude")

    assert "additional_context" in claude.fire(START, cursor_version="2.0")
    assert cursor.fire(START) == {}


def test_the_next_start_picks_up_what_a_crash_missed(repo):
    crashed = Agent(repo, "codex", "crashed")
    crashed.fire(START)
    crashed.transcript.write_text("Written before the crash.\n")

    Agent(repo, "claude", "next").fire(START, transcript_path=None)

    assert repo.handover("transcript", "show", "crashed", "--raw").stdout == "Written before the crash.\n"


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
def test_whatever_goes_wrong_it_exits_0_and_doctor_says_why(repo, words, stdin, said):
    assert repo.paste(f"handover-hook {words}", stdin=stdin).stdout == ""

    assert said in repo.handover("doctor").stdout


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
    repo.write(".gemini/settings.json", "{\n// a comment\n}")

    assert ".gemini/settings.json:2:" in repo.handover("install", "--agent", "gemini").stderr
    assert repo.read(".gemini/settings.json") == "{\n// a comment\n}"


def test_the_hooks_find_the_project_from_a_nested_repository(repo):
    repo.git("init", "-q", "vendor")

    assert Agent(repo, "claude").fire(START, cwd=str(repo.path / "vendor"))


def test_a_start_that_failed_is_tried_again(repo):
    agent = Agent(repo, "claude")
    repo.write(".handover.yaml", "subject_max: x\n")
    assert agent.fire(START) == {}
    repo.git("checkout", ".handover.yaml")

    assert agent.fire(START, source="resume")
