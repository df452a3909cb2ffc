"""`handover mcp`, through the SDK's own client. Starting it takes seconds, so each test does much."""

import json
import subprocess
import sys
from concurrent.futures import wait
from pathlib import Path

import pytest
from encryption import encrypt, make_key
from harness import ROOT, Repo
from mcp_client import serving

from handover.document.items import KINDS
from handover.mcp.fitting import fitted

ITEMS = set(KINDS)
# These names are kept for ever.
LESSONS = ("tried", "decided", "verify")
FOR_THREADS = {
    "boot": set(),
    "next": {"owner", "for", "match", "limit"},
    "thread": {"key"},
    "why": {"path"},
    "search": {"query", "limit"},
    "open": {"key", "text", "reopen", "next", *ITEMS, *LESSONS},
    "update": {"key", "text", "append", "clear", "next", *ITEMS, *LESSONS},
    "close": {"key", "why", "into", *LESSONS},
    "undo": set(),
    "new": {"title", "notes", "commit"},
}
FOR_NOTES = {
    "note_show": {"slug"},
    "note_add": {"slug", "type", "description", "text", "tags", "threads", "paths", "private", "pin"},
    "note_update": {"slug", "description", "text", "append", "tags", "threads", "paths", "pin"},
}


def test_the_tools_give_what_json_gives_and_a_refusal_carries_its_mend(repo):
    with serving(repo) as mcp:
        assert mcp.tools() == FOR_THREADS
        mcp.call("open", key="flaky-ci", text="Fails at the café.", owner="kim", waiting=True)
        mcp.call("open", key="docs", text="Not begun.", after=["flaky-ci"], priority="high")
        changed = mcp.call("update", key="flaky-ci", append="On ARM.", clear=["owner"], due="2040-01-01")
        assert changed["items"] == ["waiting", "due 2040-01-01"]
        closed = mcp.call(
            "close", key="docs", why="Written.", tried="A wiki, at first.", decided=["One page."]
        )
        assert [lesson["text"] for lesson in closed["lessons"]] == ["A wiki, at first.", "One page."]
        written = mcp.call("new", title="Day one", notes="Mind the runner.", commit=True)

        assert repo.git("show", f"HEAD:{written['path']}") == written["markdown"].strip()
        assert all(text in written["markdown"] for text in ("# Day one", "Mind the runner.", "On ARM."))
        assert mcp.call("boot") == repo.json("boot")
        assert mcp.call("next") == repo.json("next")
        assert mcp.call("next", **{"for": "flaky-ci"})["progress"] == {"done": 0, "total": 0}
        assert mcp.call("search", query="café", limit=1) == repo.json("search", "café", "--limit", 1)
        assert mcp.call("thread", key="flaky-ci") == repo.json("thread", "flaky-ci")
        repo.work("flaky-ci", "ci: pin the runner")
        assert mcp.call("thread", key="flaky-ci")["events"][-1]["text"] == "ci: pin the runner"

        assert mcp.call("update", key="flaky-ci", next="Pin it.")["next"] == "Pin it."
        blanks = dict.fromkeys(["owner", "due", "next", "text"], "") | dict.fromkeys(
            ["waiting", "clear", "after"]
        )
        kept = mcp.call("update", key="flaky-ci", priority="high", **blanks)
        assert (kept["items"], kept["next"]) == ([*changed["items"], "priority high"], "Pin it.")
        assert (
            mcp.call("update", key="flaky-ci", clear='["priority"]', due="none", waiting=False)["items"] == []
        )
        refusal = mcp.refusal("open", key="docs", text="Back.")
        assert (refusal["rule"], refusal["fix"]) == ("reused-key", "handover open --reopen docs Back.")
        assert mcp.call("open", key="docs", text="Back.", reopen=True)["state"] == "open"
        assert mcp.error("close", key="docs") == repo.json("close", "docs")["error"]
        assert "`titel`" in mcp.error("new", titel="Misspelt")["message"]


@pytest.mark.slow
def test_notes_are_offered_once_they_are_on_and_no_model_can_share_a_private_one(repo):
    about_kim = {"slug": "kim", "type": "user", "description": "Likes short answers."}
    with serving(repo) as mcp:
        assert mcp.error("note_show", slug="port")["fix"] == "handover note init"
        repo.note("init")
        assert mcp.tools() == FOR_THREADS | FOR_NOTES

        mcp.call("note_add", slug="port", type="fact", description="8443.", text="null", tags=["infra"])
        shown = mcp.call("note_show", slug="port")
        assert shown == repo.json("note", "show", "port")
        assert (shown["text"].strip(), shown["tags"], shown["private"]) == ("null", ["infra"], False)

        mcp.call("note_update", slug="port", append="In staging.", tags='["web"]', description="")
        changed = repo.json("note", "show", "port")
        assert (changed["description"], changed["tags"], "In staging." in changed["text"]) == (
            "8443.",
            ["web"],
            True,
        )

        refusal = mcp.refusal("note_add", **about_kim, private=False)
        assert refusal["rule"] == "private-note"
        assert refusal["fix"].endswith("handover note update kim --shared")
        mcp.call("note_add", **about_kim)
        assert mcp.call("note_show", slug="kim")["private"]
        assert [path.name for path in repo.path.rglob("*.md") if "short answers" in path.read_text()] == []


@pytest.mark.slow
def test_a_search_says_that_it_left_out_locked_notes(notes):
    notes.add_note("kim", "Likes short answers.", type="user")
    key = make_key(notes)
    encrypt(notes, key).ok()
    with serving(notes) as mcp:
        assert "unread" not in mcp.call("search", query="answers")
        key.unlink()

        found = mcp.call("search", query="answers")

        assert (found["results"], "private notes are locked" in found["unread"][0]) == ([], True)


@pytest.mark.slow
def test_calls_that_come_at_once_take_turns_and_a_hook_cannot_touch_the_protocol(repo):
    # It would swallow the later requests, or wait for ever, if it had the protocol's input.
    repo.write(".git/hooks/post-commit", "#!/bin/sh\ncat\necho noise\nsleep 1\n").chmod(0o755)
    keys = [f"thread-{number}" for number in range(12)]
    with serving(repo) as mcp:
        calls = [mcp.start("new", title="First", commit=True)]
        calls += [mcp.start("open", key=key, text="Begun.") for key in keys]
        calls += [mcp.start("new", title="Second", commit=True)]
        wait(calls, 120)

        assert [call.result(0).content for call in calls if call.result(0).is_error] == []
    assert sorted(repo.states()) == sorted(keys)
    assert repo.errors() == []


@pytest.mark.slow
def test_a_handover_names_the_session_at_work_and_not_the_one_that_started_the_server(repo):
    with serving(repo, CLAUDE_CODE_SESSION_ID="the-first") as mcp:
        event = json.dumps({"session_id": "the-second", "cwd": str(repo.path)})
        repo.run("handover-hook", "session-start", "--agent", "claude", stdin=event).ok()

        assert "session: the-second" in mcp.call("new")["markdown"]


@pytest.mark.slow
def test_bad_input_is_an_error_with_a_mend_and_the_server_goes_on(plain):
    with serving(plain) as mcp:
        assert mcp.tools() == FOR_THREADS | FOR_NOTES
        assert mcp.error("boot")["fix"] == "handover init"
        plain.adopt()
        mcp.call("open", key="a", text="Begun.")
        for tool, arguments in [
            ("nothing", {}),
            ("thread", {}),
            ("search", {"query": "a", "limit": 0}),
            ("open", {"key": "Not a key", "text": "x"}),
            ("open", {"key": "b", "text": ""}),
            ("update", {"key": "a", "priority": "urgent"}),
            ("update", {"key": "a", "clear": ["text"]}),
            ("update", {"key": "a", "after": 5}),
        ]:
            assert mcp.error(tool, **arguments)["fix"]
        assert mcp.call("search", query='\0 "(')["results"] == []
        mcp.call("new", title="A\0title", commit=True)


@pytest.mark.parametrize("words", [["mcp"], ["init", "--agent", "claude", "--mcp"]], ids=" ".join)
def test_without_the_extra_it_says_how_to_get_it_and_writes_nothing(plain, tmp_path, words):
    """The same packages, but for the SDK."""
    packages = tmp_path / "packages"
    packages.mkdir()
    for path in Path(pytest.__file__).parent.parent.iterdir():
        if not path.name.startswith("mcp"):
            (packages / path.name).symlink_to(path)

    result = plain.run(
        sys.executable, "-S", "-m", "handover", *words, env={"PYTHONPATH": f"{ROOT}:{packages}"}
    )

    assert (result.code, result.stdout) == (2, "")
    assert result.hint.startswith("pipx install --force 'handover[mcp] @ file://")
    assert plain.git("status", "--porcelain") == ""


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_call_goes_where_the_client_is_now_or_where_it_says(repo, sealed, tmp_path, mode):
    other = tmp_path / "the other"
    repo.git("worktree", "add", "-q", "-b", "side", str(other))
    roots = [repo.path]
    with serving(Repo(sealed), roots, mode) as mcp:
        assert mcp.call("open", key="a", text="Here.")["branch"] == "main"
        roots[:] = [other]
        written = mcp.call("new", commit=True)
        assert (written["worktree"], written["branch"]) == (str(other), "side")
        assert mcp.call("update", key="a", text="Still.", directory=str(repo.path))["branch"] == "main"
        roots.append(repo.path)
        assert "which work tree" in mcp.error("new")["message"]


@pytest.mark.slow
def test_among_several_worktrees_a_write_needs_to_be_told_which(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "other"))
    with serving(repo) as mcp:
        assert mcp.call("next")["ready"] == []
        assert "`directory`" in mcp.error("open", key="a", text="Where?")["fix"]
        opened = mcp.call("open", key="a", text="There.", directory="../other")
        assert "not a folder" in mcp.error("next", directory="absent")["message"]
    assert opened["branch"] == "side"
    assert (
        json.loads(repo.handover("-C", "..", "-C", "", "-C", "other", "status", "--json").stdout)["unwritten"]
        == 1
    )


def test_a_story_with_too_many_events_keeps_its_first_and_its_last():
    events = [{"text": f"Event {number}."} for number in range(5000)]

    kept = fitted({"events": events}, "Ask for all.")["events"]

    assert len(kept) < 1000 and (kept[0], kept[-1]) == (events[0], events[-1])


@pytest.mark.slow
def test_a_long_result_is_cut_to_fit_and_says_how_to_get_it_all(repo):
    repo.configure("boot: {max_chars: 90000}\n")
    changes = {"open": {f"job-{number}": "Some words. " * 30 for number in range(300)}}
    repo.handover("new", "--changes", "-", "--commit", stdin=json.dumps(changes)).ok()
    for number in range(12):
        repo.handover("update", "job-0", "--append", f"Line {number}. " * 60).ok()
        repo.hand_over()
    with serving(repo) as mcp:
        calls = [("next", {}), ("thread", {"key": "job-0"}), ("boot", {}), ("new", {})]
        agenda, story, _, written = results = [mcp.call(tool, **arguments) for tool, arguments in calls]

        assert all(4000 < len(json.dumps(result)) < 20_000 for result in results)
        assert ("of the 300 `ready`" in agenda["cut"], "`path`" in written["cut"]) == (True, True)
        assert (story["events"][0]["kind"], story["events"][-1]["text"][-8:]) == ("opened", "Line 11.")
        assert mcp.call("next", full=True) == repo.json("next")


def test_a_root_that_is_a_bare_path_is_followed(repo, tmp_path):
    start = {
        "protocolVersion": "2025-06-18",
        "capabilities": {"roots": {}},
        "clientInfo": {"name": "c", "version": "1"},
    }
    call = {"name": "open", "arguments": {"key": "a", "text": "Begun."}}
    with subprocess.Popen(
        ["handover", "mcp"], cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:

        def send(**fields):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **fields}).encode() + b"\n")
            server.stdin.flush()

        send(id=1, method="initialize", params=start)
        server.stdout.readline()
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params=call)
        send(id=json.loads(server.stdout.readline())["id"], result={"roots": [{"uri": str(repo.path)}]})
        server.stdout.readline()

    assert repo.texts() == {"a": "Begun."}
