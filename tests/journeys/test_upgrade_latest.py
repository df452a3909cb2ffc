"""What the later releases left in a clone opens whole."""

import json
import shutil

import pytest
from harness import Repo, need
from release import as_far_as

pytestmark = pytest.mark.slow

READINGS = [
    "status",
    "show",
    "log",
    "threads --all",
    "thread kept",
    "next",
    "note list --all",
    "note show me",
]


@pytest.fixture(params=["second_release", "latest_release"])
def left(plain, request):
    """With unwritten changes, a draft, encrypted notes and an MCP entry."""
    need(shutil.which("age-keygen"), "age")
    old = request.getfixturevalue(request.param).on(plain)
    old.handover("init", "--agent", "claude", "--mcp").ok()
    old.commit_all().ok()
    old.paste("age-keygen -o ../key")
    old.note("init", "--encrypt", "--identity", "../key")
    old.add_note("me", "Likes short answers", type="user")
    old.hand_over(open=dict.fromkeys(["kept", "undone", "ended"], "Old."))
    old.hand_over("-m", "A draft", open={"drafted": "Half done."}, due={"kept": "2099-01-01"}, commit=False)
    for words in (
        "update kept --append Again. --owner kim",
        "update kept --append Again.",
        "close undone WHY",
        "open --reopen undone Back.",
        "open fresh Typed.",
    ):
        old.handover(*words.split()).ok()
    return old


def test_each_reading_has_every_field_and_value_that_it_gave(left, plain):
    readings = {words: left.json(*words.split()) for words in READINGS}

    for words, old in readings.items():
        assert as_far_as(old, plain.json(*words.split())) == old, words


def test_its_draft_and_unwritten_changes_are_handed_over_whole(left, plain):
    draft = left.json("show")["id"]
    plain.handover("close", "fresh", "Done.").ok()
    assert plain.json("status")["unwritten"] == 3

    written = plain.json("new", "--commit")

    assert (written["id"], plain.json("show")["title"]) == (draft, "A draft")
    texts = {"kept": "Old.\nAgain.\nAgain.", "undone": "Back.", "ended": "Old.", "drafted": "Half done."}
    assert plain.texts() == texts
    assert plain.json("thread", "kept")["items"] == ["due 2099-01-01", "owner kim"]
    assert plain.json("thread", "fresh")["about"] == "Typed."


def test_its_mcp_entry_starts_todays_server_and_can_be_removed(left, plain):
    entry = json.loads(plain.read(".mcp.json"))["mcpServers"]["handover"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})

    answer = plain.run("sh", "-c", '(echo "$0"; sleep 5) | "$@"', request, entry["command"], *entry["args"])

    assert json.loads(answer.stdout)["result"]["serverInfo"]["name"] == "handover"
    plain.handover("uninstall").ok()
    assert not (plain.path / ".mcp.json").exists()


def test_the_first_command_takes_in_each_worktrees_changes_and_lost_draft(plain, latest_release):
    old = latest_release.on(plain)
    old.adopt().hand_over(open={"job": "Old."})
    old.git("worktree", "add", "-q", "../second")
    second = Repo(plain.path.with_name("second"))
    for name, tree in (("first", old), ("second", latest_release.on(second))):
        draft = tree.hand_over(
            "-m", "Title", "-m", f"Prose of {name}.", open={name: "Drafted."}, commit=False
        )
        tree.handover("update", "job", "--append", f"Typed in {name}.").ok()
        tree.file_of(draft).unlink()

    plain.handover("status").ok()

    assert not [*plain.path.parent.rglob("unwritten.json"), *plain.path.parent.rglob("drafts.json")]
    second.git("clean", "-ffdx")
    for name, tree in (("first", plain), ("second", second)):
        assert f"# Title\n\nProse of {name}." in tree.json("new", "--commit")["markdown"]
        assert tree.texts() == {"job": f"Old.\nTyped in {name}.", name: "Drafted."}
