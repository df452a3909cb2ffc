"""opencode's plugin and database, in the shapes that versions 1.19.5 and 2.2.5 have."""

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
"""
TABLES_2 = """
    CREATE TABLE session_v2 (id text PRIMARY KEY, parent_id text, directory text, time_updated integer);
    CREATE TABLE session_message (id text PRIMARY KEY, session_id text, type text, seq integer,
        time_created integer, time_updated integer, data text);
    CREATE TABLE session_part (message_id text, session_id text, ordinal integer,
        time_updated integer, data text);
"""
# Calls the handlers as opencode does, and prints what they gave it.
HOST = """
import { execSync } from "node:child_process";
import plugin from "./plugin.mjs";
const get = async ({ path }) => ({ data: path.id === "ses_child" ? { parentID: "ses_1" } : {} });
const client = { session: { get } };
const on = await plugin.server({ client, directory: process.cwd() });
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
HOST_2 = """
import { execSync } from "node:child_process";
import { PassThrough } from "node:stream";
import plugin from "./plugin.mjs";
const on = {}, events = new PassThrough({ objectMode: true }), hook = (name, run) => (on[name] = run);
const end = await plugin.setup({
  location: { directory: process.cwd() }, event: { subscribe: () => events },
  session: { hook, get: () => ({}) }, tool: { hook },
});
const system = [], ask = () => on.context({ sessionID: "ses_1", system });
await ask();
execSync(process.argv[2]);
await ask();
events.write({ type: "session.compaction.ended", data: { sessionID: "ses_1" } });
await new Promise(setImmediate);
await ask();
await end();
console.log(JSON.stringify(system.map((part) => part.text)));
"""


class Database:
    def __init__(self, folder, tables=TABLES, name="opencode.db"):
        self.path, self.folder, self.time = AGENT.home_folder / name, str(folder), 1_700_000_000_000
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for table in tables.split(";"):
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

    def add_2(self, session, kind, *unfinished, **message):
        self.time += 1
        now = self.time
        self.run("INSERT OR REPLACE INTO session_v2 VALUES (?, NULL, ?, ?)", session, self.folder, now)
        row = (f"msg_{now}", session, kind, now, now, now, json.dumps(message))
        self.run("INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
        for ordinal, part in enumerate(unfinished):
            row = (f"msg_{now}", session, ordinal, now, json.dumps(part))
            self.run("INSERT INTO session_part VALUES (?, ?, ?, ?, ?)", *row)


def shown(repo):
    repo.handover("transcript", "save").ok()
    return [(one["role"], one["text"]) for one in repo.json("transcript", "show", "ses_1")["messages"]]


def call_2(status, name="shell", **more):
    return {"type": "tool", "name": name, "state": {"status": status, "input": {"command": "ls"}, **more}}


def call(status, **more):
    return {"type": "tool", "tool": "bash", "state": {"status": status, "input": {"command": "ls"}, **more}}


@pytest.fixture
def database(repo):
    database = Database(repo.path)
    database.add("ses_1", "user", {"type": "text", "text": "Mend it"})
    return database


def through_the_plugin(repo, command, host=HOST, **options):
    need(shutil.which("node"), "node")
    shutil.copy(AGENT.plugin, repo.path.parent / "plugin.mjs")
    (repo.path.parent / "host.mjs").write_text(host)
    return json.loads(repo.run(shutil.which("node"), "../host.mjs", command, **options).ok().stdout)


@pytest.mark.slow
def test_the_plugin_boots_and_tells_of_a_commit_only_where_the_model_reads(repo, database):
    bad_commit = "git commit --allow-empty --no-verify -m wip"

    [boot], variables, childs_result, result = through_the_plugin(repo, bad_commit)

    assert "How to work here" in boot
    assert (variables, childs_result) == ({AGENT.session_variable: "ses_child"}, "")
    assert result.startswith("made\n\nhandover: ") and "--amend" in result
    [session] = repo.json("transcript", "list")["sessions"]
    assert (session["id"], session["agent"]) == ("ses_1", "opencode")


@pytest.mark.slow
def test_version_2_gets_a_new_boot_load_after_compaction_and_ends_the_session(repo, database):
    loads = through_the_plugin(repo, "handover open tabs Miscounted.", HOST_2)

    assert ["Miscounted." in load for load in loads] == [False, False, True]
    assert [session["id"] for session in repo.json("transcript", "list")["sessions"]] == ["ses_1"]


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
    assert shown(repo) == [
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


@pytest.mark.parametrize("name", ["opencode.db", "opencode-local.db", "named.sqlite"])
def test_version_2s_sessions_are_saved_as_far_as_they_have_come(repo, name, monkeypatch):
    monkeypatch.setenv("OPENCODE_DB", "named.sqlite")
    database = Database(repo.path, TABLES_2, name)
    database.add_2("ses_1", "user", text="Mend it")
    database.add_2("ses_1", "synthetic", text="A file")
    database.add_2("ses_1", "assistant", content=[call_2("error", error={"message": "Denied"})])
    database.add_2("ses_1", "idle", outcome="failed")
    database.add_2("ses_1", "shell", status="running")
    done = call_2("completed", content=[{"type": "text", "text": "a.py"}])
    database.add_2("ses_1", "assistant", done, call_2("streaming"), {"type": "text", "text": ""}, content=[])

    assert shown(repo) == [
        ("person", "Mend it"),
        ("other", "A file"),
        ("tool-call", "shell\ncommand: ls"),
        ("tool-result", "Denied"),
        ("tool-call", "shell\ncommand: ls"),
        ("tool-result", "a.py"),
    ]


def test_a_session_that_both_versions_have_is_read_from_the_last_to_change_it(repo, database):
    newer = Database(repo.path, TABLES_2)
    newer.add_2("ses_1", "user", text="Copied")
    assert shown(repo) == [("person", "Mend it")]

    newer.add_2("ses_1", "user", text="Go on")
    assert shown(repo) == [("person", "Copied"), ("person", "Go on")]


def test_a_damaged_database_is_named_but_stops_no_other_command(repo, database, monkeypatch):
    database.path.write_text("Not a database. " * 99)
    monkeypatch.setenv(AGENT.session_variable, "ses_1")

    assert "opencode.db can't be read" in repo.handover("transcript", "save").output
    assert AGENT.session_of_command() == "ses_1"


def test_unfinished_todos_are_those_of_the_last_list_that_was_taken(repo):
    database = Database(repo.path, TABLES_2)
    for outcome, statuses in [
        ("completed", ["pending"]),
        ("completed", ["completed", "in_progress", "cancelled", "pending"]),
        ("error", []),
    ]:
        todos = [{"content": status, "status": status} for status in statuses]
        database.add_2("ses_1", "assistant", content=[call_2(outcome, "todowrite", input={"todos": todos})])
    [transcript] = AGENT.transcripts(AGENT.home_folder, repo.path)
    AGENT.write_out(transcript)

    assert AGENT.unfinished_todos(transcript, "ses_1") == ["in_progress", "pending"]


def policy(effect, resource="*", action="plugin.use"):
    return {"action": action, "resource": resource, "effect": effect}


@pytest.mark.parametrize(
    ("variables", "users", "projects", "cause"),
    [
        ({"OPENCODE_PURE": "yes"}, {}, {}, "OPENCODE_PURE"),
        ({"OPENCODE_PURE": "0"}, {}, {}, None),
        ({"OPENCODE_PURE": "1", "HANDOVER_OPENCODE_VERSION": "2"}, {}, {}, None),
        ({"OPENCODE_DISABLE_PROJECT_CONFIG": "1"}, {}, {}, "OPENCODE_DISABLE_PROJECT_CONFIG"),
        ({"OPENCODE_CONFIG_PROJECT_DISABLE": "true"}, {}, {}, "OPENCODE_CONFIG_PROJECT_DISABLE"),
        ({"OPENCODE_CONFIG_CONTENT": '{"plugin": ["-*"]}'}, {}, {"plugins": ["handover"]}, '"-*" in'),
        ({}, {}, {"plugins": ["-handover", "other"]}, '"-handover" in'),
        ({"HANDOVER_OPENCODE_VERSION": "1"}, {}, {"plugins": ["-handover"]}, None),
        ({}, {"plugins": ["-*"]}, {"plugins": ["handover"]}, None),
        ({}, {"policies": [policy("deny")]}, {"policies": [policy("allow")]}, "a policy"),
        ({}, {}, {"policies": [policy("deny"), policy("allow", "*/handover.js")]}, None),
        ({}, {}, {"experimental": {"policies": [policy("deny", "plugin:*", "integration.use")]}}, "a policy"),
        ({}, {"plugins": 1, "policies": [1, {}]}, [], None),
    ],
)
def test_what_switches_the_plugin_off_is_found(repo, monkeypatch, variables, users, projects, cause):
    AGENT.user_folder.mkdir(parents=True)
    (AGENT.user_folder / "opencode.jsonc").write_text(f"// Mine\n{json.dumps(users)}")
    repo.write("opencode.json", json.dumps(projects))
    for name, value in variables.items():
        monkeypatch.setenv(name, value)

    problem = AGENT.distrust([repo.path], [])

    assert problem[0].startswith(cause) if cause else problem is None


def test_a_switch_among_the_services_variables_is_found(repo):
    AGENT.user_folder.mkdir(parents=True)
    (AGENT.user_folder / "service.json").write_text('{"env": {"OPENCODE_DISABLE_PROJECT_CONFIG": "1"}}')

    assert AGENT.distrust([repo.path], [])[1] == "opencode service unset env OPENCODE_DISABLE_PROJECT_CONFIG"


def test_the_users_plugin_must_be_where_version_2_looks_and_of_a_kind_that_it_takes(repo, tmp_path):
    moved, install = (
        {"OPENCODE_CONFIG_DIR": str(tmp_path / "moved")},
        ("install", "--agent=opencode", "--user"),
    )
    repo.handover(*install).ok()
    assert "opencode 2 doesn't look in" in repo.handover("doctor", env=moved).output

    usual = AGENT.user_folder / AGENT.user_settings
    usual.write_text("// Runs handover-hook for opencode 1.\n")
    assert "opencode 2 refuses" in AGENT.distrust([], [])[0]

    usual.unlink()
    repo.handover(*install, env=moved).ok()
    assert (tmp_path / "moved/plugins/handover.js").exists()
    repo.handover("doctor", env=moved).ok()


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
