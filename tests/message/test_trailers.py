"""Where git's own trailer reader loses threads, and what the commit-msg hook really gets."""

import pytest
from harness import message
from hypothesis import example, given
from strategies import made_of

from handover.message.reading import SQUASH_LINE, Message, keys_named

START = "auth: fix\n\nBecause.\n\n"
LOSSY = [
    (START + "Thread: a\nThread: b\n\nCo-Authored-By: Bot <bot@example.com>\n"),
    (START + "Thread: a\n\nThread: b\n"),
    (START + "Fixes #1\nThread: a\nThread: b\n"),
    (START + "Thread: a\nBREAKING CHANGE: x\nThread: b\n"),
    (START + "THREAD: A, b\n"),
    (START + "Thread:a\nthread: b\n  and a folded line\n"),
    (
        "auth: title (#7)\n\n* auth: one\n\nWhy.\n\nThread: a\n\n* auth: two\n\nWhy.\n\nThread: b\n\n"
        "---------\n\nCo-authored-by: Bot <bot@example.com>\n"
    ),
]


def seen_by_git(repo):
    return sorted(repo.git("log", "-1", "--format=%(trailers:key=Thread,valueonly)").split())


def editor(repo, text):
    """An editor that types `text` above whatever git offers."""
    typed = repo.write(".git/typed", text)
    return {"GIT_EDITOR": f'f() {{ cat "{typed}" "$1" > "$1.new"; mv "$1.new" "$1"; }}; f'}


@pytest.mark.parametrize("text", LOSSY)
def test_the_hook_mends_it_so_that_git_agrees(repo, text):
    result = repo.commit(text).ok()

    assert seen_by_git(repo) == ["a", "b"]
    assert len(result.stderr.splitlines()) == 1
    stored = repo.git("log", "-1", "--format=%B")
    assert all(line in stored for line in text.splitlines() if not line.lower().startswith("thread"))
    assert repo.commit(stored).ok().output == ""


@pytest.mark.parametrize("text", LOSSY)
def test_without_the_hook_the_keys_still_count(repo, text):
    repo.commit(text, verify=False)

    assert repo.states() == {"a": "pending", "b": "pending"}


def test_a_rebases_squash_keeps_both_keys(repo):
    repo.work("a")
    repo.work("b")
    repo.git(
        "rebase",
        "-i",
        "HEAD~2",
        env={"GIT_SEQUENCE_EDITOR": "sed -i.bak 2s/pick/squash/", "GIT_EDITOR": "true"},
    )

    assert repo.git("rev-list", "--count", "HEAD") == "2"
    assert repo.states() == {"a": "pending", "b": "pending"}


@pytest.mark.parametrize("verify", [True, False])
def test_merge_squash_keeps_both_keys(repo, verify):
    repo.switch("-c", "side")
    repo.work("a")
    repo.work("b")
    repo.switch("main")
    repo.git("merge", "--squash", "side")

    if verify:
        repo.commit("auth: all of it\n\nBecause.\n").ok()
        assert seen_by_git(repo) == ["a", "b"]
    else:
        repo.git("commit", "--no-verify", "--no-edit")
    assert repo.states() == {"a": "pending", "b": "pending"}


@pytest.mark.parametrize("comment", ["#", ";"])
def test_comments_and_the_verbose_diff_are_not_the_message(repo, comment):
    repo.git("config", "core.commentChar", comment)
    repo.write("file", "Thread: in-the-diff\n")
    repo.git("add", "file")

    refused = repo.run("git", "commit", "-v", env=editor(repo, "auth: fix\n\nThread: a\n"))
    repo.git("commit", "-v", env=editor(repo, "auth: fix\n\nThread: a\n\nBecause.\n"))

    assert refused.refused_by == ["missing-body"]
    assert repo.git("log", "-1", "--format=%B") == "auth: fix\n\nBecause.\n\nThread: a"


def test_cleanup_strip_drops_comments_even_without_an_editor(repo):
    repo.git("config", "commit.cleanup", "strip")

    assert repo.commit("auth: fix\n\n#12 explains it\n\nThread: a\n").refused_by == ["missing-body"]


def test_giving_up_in_the_editor_is_met_with_silence(repo):
    result = repo.run("git", "commit", "--allow-empty", env=editor(repo, ""))

    assert result.code == 1
    assert "error[" not in result.stderr


def test_a_users_settings_change_nothing(repo):
    repo.commit(
        message("a", "auth: café").encode("latin-1"),
        env={"GIT_CONFIG_PARAMETERS": "'i18n.commitEncoding=latin1'"},
    ).ok()
    repo.write("handovers/é è.md", "---\nfollows: []\n---\n## Open threads\n- b: Open.\n")
    for name, value in {
        "log.showSignature": "true",
        "color.ui": "always",
        "diff.renames": "copies",
        "i18n.logOutputEncoding": "utf-16",
        "trailer.separators": "=",
        "log.follow": "true",
        "log.showRoot": "false",
        "log.diffMerges": "separate",
    }.items():
        repo.git("config", name, value)
    repo.commit_all(verify=False)

    assert repo.states() == {"a": "pending", "b": "open"}
    assert repo.json("status")["pending"][0]["text"] == "auth: café"


def test_a_replace_ref_hides_no_commit(repo):
    start = repo.head
    repo.work("hidden")
    repo.git("replace", "--graft", repo.work("seen"), start)

    assert set(repo.states()) == {"hidden", "seen"}


PIECES = [
    "x",
    "\n",
    "\nThread: a",
    "\nThread:",
    "thread: b",
    " ",
    "    ",
    ",",
    "none",
    "\r",
    "\ufeff",
    SQUASH_LINE,
]


@given(made_of(PIECES, most=7))
@example("")
@example("x\nthread: b\nThread: a")
@example(f"{SQUASH_LINE}\n    Thread: a")
def test_the_short_way_to_a_messages_keys_agrees_with_the_long(text):
    assert list(keys_named(text)) == Message(text).keys
