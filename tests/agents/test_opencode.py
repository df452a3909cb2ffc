"""opencode's plugin and database, in the shapes that version 1.19.5 has."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from harness import need

from handover.agents.opencode import AGENT

PLUGIN = ".opencode/plugins/handover.js"
TABLES = """
    CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, time_updated integer);
    CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, data text);
    CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text,
        time_created integer, time_updated integer, data text);
    CREATE TABLE todo (session_id text, content text, status text, priority text, position integer);
"""
# Calls the handlers as opencode does, and prints what they gave it.
HOST = """
import { execSync } from "node:child_process";
import { Handover } from "./plugin.mjs";
const get = async ({ path }) => ({ data: path.id === "ses_child" ? { parentID: "ses_1" } : {} });
const client = { session: { get } };
const on = await Handover({ client, directory: process.cwd() });
const start = { system: [] }, shell = { env: {} }, childs = { output: "" }, result = { output: "made" };
await on["experimental.chat.system.transform"]({ sessionID: "ses_1" }, start);
await on["shell.env"]({ sessionID: "ses_child" }, shell);
execSync(process.argv[2]);
await on.event({ event: { type: "session.idle", properties: { sessionID: "ses_1" } } });
await on["tool.execute.after"]({ tool: "bash", sessionID: "ses_child" }, childs);
await on["tool.execute.after"]({ tool: "bash", sessionID: "ses_1" }, result);
await on.dispose();
console.log(JSON.stringify([start.system, shell.env, childs.output, result.output]));
"""


class Database:
    def __init__(self, folder):
        self.path, self.folder, self.time = AGENT.home_folder / "opencode.db", str(folder), 1_700_000_000_000
        self.path.parent.mkdir(parents=True)
        for table in TABLES.split(";"):
            self.run(table)

    def run(self, statement, *values):
        with closing(sqlite3.connect(self.path)) as connection, connection:
            connection.execute(statement, values)

    def add(self, session, role, part, parent=None):
        self.time += 1
        now, message = self.time, json.dumps({"role": role})
        self.run("INSERT OR REPLACE INTO session VALUES (?, ?, ?, ?)", session, parent, self.folder, now)
        self.run("INSERT INTO message VALUES (?, ?, ?, ?)", f"msg_{now}", session, now, message)
        row = (f"prt_{now}", f"msg_{now}", session, now, now, json.dumps(part))
        self.run("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)", *row)


def call(status, **more):
    return {"type": "tool", "tool": "bash", "state": {"status": status, "input": {"command": "ls"}, **more}}


@pytest.fixture
def database(repo):
    database = Database(repo.path)
    database.add("ses_1", "user", {"type": "text", "text": "Mend it"})
    return database


def through_the_plugin(repo, command, **options):
    need(shutil.which("node"), "node")
    shutil.copy(AGENT.plugin, repo.path.parent / "plugin.mjs")
    (repo.path.parent / "host.mjs").write_text(HOST)
    return json.loads(repo.run(shutil.which("node"), "../host.mjs", command, **options).ok().stdout)


@pytest.mark.slow
def test_the_plugin_boots_and_tells_of_a_commit_only_where_the_model_reads(repo, database):
    bad_commit = "git commit --allow-empty --no-verify -m wip"

    [boot], variables, childs_result, result = through_the_plugin(repo, bad_commit)

    assert "How to work here" in boot
    assert (variables, childs_result) == ({AGENT.session_variable: "ses_1"}, "")
    assert result.startswith("made\n\nhandover: ") and "--amend" in result
    [session] = repo.json("transcript", "list")["sessions"]
    assert (session["id"], session["agent"]) == ("ses_1", "opencode")


def test_the_plugin_does_nothing_for_a_teammate_without_the_tool(repo):
    boot, _, _, result = through_the_plugin(repo, "true", env={"PATH": str(repo.path)})

    assert (boot, result) == ([], "made")


def test_sessions_are_saved_from_the_database_with_their_roles(repo, database):
    database.add("ses_1", "user", {"type": "text", "text": "A file", "synthetic": True})
    database.add("ses_1", "assistant", {"type": "step-start"})
    database.add("ses_1", "assistant", {"type": "reasoning", "text": "Hm", "time": {"start": 1, "end": 2}})
    database.add("ses_1", "assistant", call("running"))
    repo.handover("transcript", "save").ok()
    database.run("DELETE FROM part WHERE data LIKE '%running%'")
    database.add("ses_1", "assistant", call("completed", output="a.py"))
    database.add("ses_child", "user", {"type": "text", "text": "Look"}, parent="ses_1")
    database.folder += "-other"
    database.add("ses_2", "user", {"type": "text", "text": "Elsewhere"})

    [session] = repo.json("transcript", "save")["sessions"]

    assert (session["id"], session["version"], session["updated"][:10]) == ("ses_1", 1, "2023-11-14")
    assert [(m["role"], m["text"]) for m in repo.json("transcript", "show", "ses_1")["messages"]] == [
        ("person", "Mend it"),
        ("other", "A file"),
        ("thinking", "Hm"),
        ("tool-call", "bash\ncommand: ls"),
        ("tool-result", "a.py"),
        ("agent", "Look"),
    ]
    database.run("DELETE FROM part")
    repo.handover("transcript", "save").ok()
    assert list(AGENT.home_folder.rglob("*.jsonl")) == []


def test_unfinished_todos_are_those_of_the_session_in_order(database):
    for position, status in [(3, "pending"), (2, "cancelled"), (1, "in_progress"), (0, "completed")]:
        database.run("INSERT INTO todo VALUES ('ses_1', ?, ?, 'medium', ?)", status, status, position)

    assert AGENT.unfinished_todos(database.path, "ses_1") == ["in_progress", "pending"]
    assert AGENT.unfinished_todos(database.path, "ses_2") == []


def test_the_plugin_is_installed_checked_and_removed(repo):
    repo.handover("install", "--agent", "opencode").ok()
    assert "has the session hooks" in repo.handover("install", "--agent", "opencode").ok().output
    repo.handover("doctor").ok()

    repo.edit(PLUGIN, "dispose", "disposed")
    assert "is not the plugin" in repo.handover("doctor").output
    repo.handover("install", "--agent", "opencode").ok()
    repo.handover("uninstall").ok()

    assert not (repo.path / ".opencode").exists()


def test_another_plugin_of_that_name_is_kept(repo):
    repo.write(PLUGIN, "// mine\n")

    assert "is another plugin" in repo.handover("install", "--agent", "opencode").output
    repo.handover("uninstall").ok()
    assert repo.read(PLUGIN) == "// mine\n"


@pytest.mark.slow
def test_nothing_counts_as_told_while_the_session_is_idle(repo):
    def fire(name, **more):
        stdin = json.dumps({"session_id": "ses_1", "cwd": str(repo.path)} | more)
        return repo.run("handover-hook", name, "--agent", "opencode", stdin=stdin).ok().stdout

    fire("session-start")
    repo.commit("wip\n\nThread: a", verify=False).ok()

    assert "subject-shape" in fire("turn-end")
    fire("turn-end", stop_hook_active=True)
    assert "A handover is due" in fire("turn-end")
