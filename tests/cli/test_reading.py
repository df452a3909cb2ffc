import os
import pty
import re
import subprocess

import pytest
from harness import Repo

from handover.cli import handover

READERS = [
    ("status",),
    ("check",),
    ("check", "HEAD"),
    ("show",),
    ("log",),
    ("threads",),
    ("thread", "a"),
    ("graph", "a"),
]


def test_status_show_and_log(repo):
    first = repo.hand_over("-m", "First", open={"a": "Open."})
    second = repo.hand_over("-m", "Second")
    sha = repo.work("b")

    status = repo.json("status", cwd="handovers")

    assert status["heads"] == [second]
    assert [(p["key"], p["commits"]) for p in status["pending"]] == [("b", [sha])]
    assert [handover["id"] for handover in repo.json("log")["handovers"]] == [second, first]
    assert repo.handover("show", "first").stdout == repo.file_of(first).read_text()
    assert "several ids" in repo.json("show", "20")["error"]["message"]


@pytest.mark.slow
def test_control_characters_never_reach_the_terminal(repo):
    nasty = "\x1b]0;owned\x07\x9b2J\u202e"
    repo.work("a", f"work: {nasty}")
    repo.hand_over("-m", nasty, open={"b": nasty})
    repo.commit(f"{nasty}\n\nThread: {nasty}", verify=False)

    for words in READERS:
        for output in (repo.handover(*words).output, repo.handover(*words, "--json").output):
            assert not re.search("[\x1b\x07\x9b\u202e]", output), words
    assert "\x1b" not in repo.commit(nasty).output
    assert repo.texts()["b"] == nasty


def on_a_terminal(repo, *words, **env):
    ours, theirs = pty.openpty()
    subprocess.run(
        ["handover", *words], cwd=repo.path, stdout=theirs, env=os.environ | {"TERM": "xterm"} | env
    )
    output = os.read(ours, 65536)
    os.close(ours), os.close(theirs)
    return output


def test_colour_only_on_a_terminal_and_never_under_no_color(repo):
    assert b"\x1b[32m" in on_a_terminal(repo, "check")
    assert b"\x1b" not in on_a_terminal(repo, "check", NO_COLOR="1")
    assert repo.handover("check").stdout == "ok\n"


def test_reading_works_where_nothing_can_be_cached(repo):
    repo.hand_over(open={"a": "Open."})
    repo.paste("rm -r .git/handover && touch .git/handover")

    for words in READERS:
        assert "error" not in repo.json(*words)


def test_outside_a_repository_or_before_init_is_exit_2(plain, tmp_path):
    assert "git init" in Repo(tmp_path).json("status")["error"]["fix"]
    assert plain.json("status")["error"]["fix"] == "handover init"
    assert "--nope" in plain.json("status", "--nope")["error"]["message"]
    assert "not a commit" in plain.json("check", "nope..HEAD")["error"]["message"]


@pytest.mark.parametrize("name", handover.list_commands(None))
def test_help_shows_examples(plain, name):
    assert f"  handover {name}" in plain.handover(name, "--help").ok().stdout


def test_help_leads_with_the_daily_commands_and_says_which_flags_repeat(plain):
    daily = plain.handover("--help").stdout.partition("Every day:\n")[2].partition("\n\n")[0]
    flags = " ".join(plain.handover("update", "--help").stdout.split())

    assert [line.split()[0] for line in daily.split("\n")] == [
        "boot",
        "next",
        "open",
        "update",
        "close",
        "undo",
        "new",
        "search",
        "thread",
        "why",
    ]
    assert ("to its text. Repeatable." in flags, "Whose it is. Repeatable." in flags) == (True, False)


@pytest.mark.parametrize("words", ["nokey -- --json", "nokey --append --json", "-- nokey --json more"])
def test_a_text_that_reads_like_the_flag_asks_for_no_json(repo, words):
    result = repo.handover("update", *words.split())

    assert (bool(result.code), result.stdout, "hint:" in result.stderr) == (True, "", True)


@pytest.mark.parametrize(("typed", "offered"), [("thread fl", "flaky-ci"), ("new --close fl", "flaky-ci=")])
def test_completion_offers_keys(repo, typed, offered):
    repo.work("flaky-ci, other")
    words = {"COMP_WORDS": f"handover {typed}", "COMP_CWORD": str(len(typed.split()))}

    assert repo.handover(env={"_HANDOVER_COMPLETE": "bash_complete", **words}).stdout == f"plain,{offered}\n"
