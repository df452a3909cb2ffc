"""Copilot CLI's events and files, in the shapes that version 1.0.102 has."""

import json
import sqlite3
from contextlib import closing

import pytest

from handover.agents.copilot import AGENT

CALL = {"toolCallId": "call_1", "name": "bash", "arguments": {"command": "ls"}}
RECORDS = [
    ("user.message", {"content": "Mend it", "transformedContent": "<current_datetime/>\n\nMend it"}),
    ("assistant.turn_start", {"turnId": "0"}),
    ("assistant.message", {"content": "Looking", "toolRequests": [CALL]}),
    ("tool.execution_start", {"toolCallId": "call_1", "toolName": "bash", "arguments": {"command": "ls"}}),
    ("tool.execution_complete", {"toolCallId": "call_1", "success": True, "result": {"content": "a.py"}}),
]


def write_session(session, folder):
    path = AGENT.home_folder / "session-state" / session / "events.jsonl"
    path.parent.mkdir(parents=True)
    start = ("session.start", {"sessionId": session, "context": {"cwd": str(folder)}})
    path.write_text(
        "".join(json.dumps({"type": kind, "data": data}) + "\n" for kind, data in [start, *RECORDS])
    )
    return path


def fire(repo, hook, installed_for, **more):
    own = {"sessionId": "s-1", "timestamp": 1798286133585}
    borrowed = {"session_id": "s-1", "timestamp": "2026-12-26T11:55:33.585Z"}
    event = json.dumps((own if installed_for == "copilot" else borrowed) | {"cwd": str(repo.path)} | more)
    env = {"COPILOT_PROJECT_DIR": str(repo.path)}
    ran = repo.run("handover-hook", hook, "--agent", installed_for, stdin=event, env=env)
    return json.loads(ran.ok().stdout or "{}")


@pytest.mark.parametrize("installed", [["claude"], ["claude", "copilot"]])
@pytest.mark.slow
def test_everything_happens_once_whichever_hooks_it_runs(repo, installed):
    repo.handover("install", *(f"--agent={name}" for name in installed)).ok()

    def answers(hook):
        return [answer for name in installed if (answer := fire(repo, hook, name))]

    [boot] = answers("session-start")
    write_session("s-1", repo.path)
    repo.commit("wip", verify=False).ok()
    repo.handover("open", "a", "Begun").ok()
    [complaint] = answers("turn-end")

    assert "How to work here" in boot["additionalContext"]
    assert complaint["decision"] == "block" and "--amend" in complaint["reason"]
    [session] = repo.json("transcript", "list")["sessions"]
    assert (session["id"], session["agent"]) == ("s-1", "copilot")


def test_a_subagent_is_part_of_its_session_and_is_told_nothing(repo):
    transcript = str(write_session("s-1", repo.path))
    repo.handover("open", "a", "Begun").ok()

    assert fire(repo, "turn-end", "copilot", sessionId="child", transcriptPath=transcript) == {}

    assert [session["id"] for session in repo.json("transcript", "list")["sessions"]] == ["s-1"]
    assert "is due" in fire(repo, "turn-end", "copilot", transcriptPath=transcript)["reason"]


def test_this_work_trees_sessions_are_found_and_have_their_roles(repo):
    write_session("s-1", repo.path / "src")
    write_session("s-2", repo.path.parent)

    [session] = repo.json("transcript", "save")["sessions"]

    messages = repo.json("transcript", "show", "s-1")["messages"]
    assert session["agent"] == "copilot"
    assert [(m["role"], m["text"]) for m in messages if "session.start" not in m["text"]] == [
        ("person", "Mend it"),
        ("agent", "Looking"),
        ("tool-call", "bash\ncommand: ls"),
        ("tool-result", "a.py"),
    ]


def test_unfinished_todos_are_in_the_database_beside_the_transcript(tmp_path):
    transcript = write_session("s-1", tmp_path)
    assert AGENT.unfinished_todos(transcript, "s-1") == []

    with closing(sqlite3.connect(transcript.with_name("session.db"))) as database, database:
        database.execute("CREATE TABLE todos (id TEXT PRIMARY KEY, title TEXT NOT NULL, status TEXT)")
        database.execute(
            "INSERT INTO todos VALUES ('c', 'C', 'blocked'), ('b', 'B', 'done'), ('a', 'A', 'pending')"
        )

    assert AGENT.unfinished_todos(transcript, "s-1") == ["C", "A"]


def test_doctor_wants_the_folder_trusted_and_uninstall_leaves_nothing(repo):
    for _ in range(2):
        repo.handover("install", "--agent", "copilot").ok()
    [entry] = json.loads(repo.read(AGENT.settings))["hooks"]["agentStop"]
    assert entry["command"].startswith("handover-hook turn-end --agent copilot")
    assert "doesn't trust this folder" in repo.handover("doctor").output

    AGENT.home_folder.mkdir()
    trust = json.dumps({"trustedFolders": [str(repo.path.parent)]})
    (AGENT.home_folder / "config.json").write_text(f"// This file is managed automatically.\n{trust}")

    repo.handover("doctor").ok()
    repo.handover("uninstall").ok()
    assert not (repo.path / ".github").exists()


def test_its_server_entry_may_share_a_file_with_another_agents(repo):
    repo.write(".mcp.json", '{ "mcpServers": {"mine": {"command": "x"}} }')
    before = repo.read(".mcp.json")

    repo.handover("install", "--agent", "copilot", "--agent", "claude", "--agent", "opencode", "--mcp")

    assert set(json.loads(repo.read(".mcp.json"))["mcpServers"]) == {"mine", "handover"}
    repo.handover("uninstall").ok()
    assert (repo.read(".mcp.json"), repo.git("status", "--short")) == (before, "?? .mcp.json")
