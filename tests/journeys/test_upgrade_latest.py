"""What the latest release left in a clone opens whole, and both releases read what today's code writes."""

import json
import shutil

import pytest
from conservation.game import STEPS, Game
from harness import need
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


@pytest.fixture
def left(plain, latest_release):
    """With unwritten changes, a draft, encrypted notes and an MCP entry."""
    need(shutil.which("age-keygen"), "age")
    old = latest_release.on(plain)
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
    for words in map(str.split, READINGS):
        old = left.json(*words)

        assert as_far_as(old, plain.json(*words)) == old, words


def test_its_draft_and_unwritten_changes_are_handed_over_whole(left, plain):
    draft = left.json("show")["id"]
    plain.handover("close", "fresh", "Done.").ok()
    assert left.json("status")["unwritten"] == 3

    written = plain.json("new", "--commit")

    assert (written["id"], plain.json("show")["title"]) == (draft, "A draft")
    assert written["remarks"][0] == "dropped the closing of `undone` (WHY): the thread is open again"
    texts = {"kept": "Old.\nAgain.\nAgain.", "undone": "Back.", "ended": "Old.", "drafted": "Half done."}
    assert plain.texts() == left.texts() == texts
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


@pytest.mark.parametrize("seed", range(3))
def test_both_releases_read_every_handover_of_a_random_game(repo, release, latest_release, seed):
    Game(repo, seed).play(STEPS)

    for teammate in (release.on(repo), latest_release.on(repo)):
        assert (teammate.errors(), teammate.states()) == ([], repo.states())
