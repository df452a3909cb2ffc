"""No words are lost to a refusal, an abort, a revert or a merge."""

import os

import pytest
from harness import NO_HOOKS, slow

pytestmark = pytest.mark.usefixtures("quick_setup")


@pytest.fixture
def changed(repo):
    """With an unwritten line, and a branch to merge."""
    repo.hand_over(open={"a": "Old."})
    repo.switch("-c", "side")
    repo.work("theirs")
    repo.switch("main")
    repo.work("none")
    repo.handover("update", "a", "--append", "Mine.").ok()
    return repo


def assert_it_is_unwritten(repo):
    assert (repo.git("status", "--short"), repo.json("status")["unwritten"]) == ("", 1)
    assert repo.texts() == {"a": "Old.\nMine."}


def test_a_discard_that_is_refused_discards_nothing(changed):
    assert changed.handover("new", "--discard", "--close", "typo=x").refused_by == ["unknown-key"]
    assert_it_is_unwritten(changed)

    assert changed.json("new", "--discard", "--open", "b=x")["remarks"] == [
        "discarded the update of `a`: Mine."
    ]
    assert changed.texts() == {"a": "Old.", "b": "x"}


@pytest.mark.parametrize("editor", [": >", *slow("rm", "f() { echo > $1; false; }; f")])
def test_to_empty_the_editor_changes_nothing(changed, editor):
    words = ("new", "--edit", "--commit", "--close", "a=Done.")

    assert changed.handover(*words, env={"GIT_EDITOR": editor}).refused_by == ["bad-handover"]
    assert_it_is_unwritten(changed)

    before = changed.file_of(changed.hand_over(commit=False)).read_text()
    changed.handover(*words, env={"GIT_EDITOR": editor})
    assert changed.json("show")["markdown"] == before


STARTS = {"merge": ("--no-commit", "side"), "rebase": ("--exec", "false", "side")}


@pytest.mark.parametrize(
    ("operation", "commits"), [("merge", False), *slow(("rebase", False), ("rebase", True))]
)
def test_what_an_abort_deletes_is_kept(changed, operation, commits):
    changed.run("git", operation, *STARTS[operation], env=NO_HOOKS)
    changed.hand_over("-m", "Title", "-m", "Prose.", open={"b": "Typed."}, commit=False)
    changed.commit_all(verify=False).ok() if commits else changed.git("add", "-A")
    changed.handover("update", "b", "--append", "Later.").ok()

    changed.git(operation, "--abort")

    assert changed.texts() == {"a": "Old.\nMine.", "b": "Typed.\nLater."}
    assert "is gone" in changed.handover("status").stdout
    assert "# Title\n\nProse.\n" in changed.file_of(changed.hand_over()).read_text()
    assert (changed.states(), changed.json("new")["remarks"]) == ({"a": "open", "b": "open"}, [])


def test_a_deleted_draft_can_be_discarded(changed):
    changed.file_of(changed.hand_over("-m", "Title", commit=False)).unlink()
    assert_it_is_unwritten(changed)

    changed.handover("new", "--discard").ok()

    assert (changed.texts(), changed.json("new")["remarks"]) == ({"a": "Old."}, [])


@pytest.mark.parametrize("deleted", [False, True])
def test_a_draft_that_a_commit_has_held_does_not_come_back(changed, deleted):
    changed.handover("undo").ok()
    changed.switch("-c", "topic")
    changed.handover("update", "a", "--append", "Mine.").ok()
    changed.hand_over(commit=False)
    changed.commit_all(verify=False).ok()

    changed.switch("main")
    changed.git("branch", "-D", "topic") if deleted else changed.git(
        "reflog", "expire", "--expire=now", "--all"
    )

    assert changed.texts() == {"a": "Old."}


def test_a_draft_may_be_renamed(changed):
    path = changed.file_of(changed.hand_over("-m", "Title", "-m", "Prose.", commit=False))
    path.rename(path.with_name("mine.md"))
    changed.commit_all(verify=False).ok()

    assert (changed.json("status")["unwritten"], "Prose." in changed.json("new")["markdown"]) == (0, False)


@pytest.mark.slow
def test_a_stashed_draft_that_comes_back_repeats_nothing(changed):
    changed.hand_over(commit=False)
    changed.git("stash", "--include-untracked")
    changed.hand_over()
    changed.git("stash", "pop")
    changed.hand_over()

    assert changed.texts() == {"a": "Old.\nMine."}


@pytest.mark.slow
def test_a_reverted_handovers_updates_stay_and_its_closings_are_withdrawn(changed):
    changed.handover("open", "b", "Old.").ok()
    changed.hand_over()
    changed.handover("update", "a", "New text.", "--owner", "kim").ok()
    changed.hand_over(close={"b": "Mended."})
    changed.git("revert", "--no-edit", "HEAD")

    said = changed.handover("new").ok().stderr
    assert "reopened `b`, since the handover that closed it was deleted" in said
    assert (changed.texts()["a"], changed.json("thread", "a")["owner"]) == ("New text.", "kim")
    changed.hand_over(open={"a": "Old.\nMine."}, commit=False)
    changed.hand_over()

    assert changed.texts() == {"a": "Old.\nMine.", "b": "Old."}
    for key, words in (("a", "New text."), ("b", "Mended.")):
        assert words in changed.handover("thread", key).stdout
        assert changed.json("search", words)["results"][0]["key"] == key


def by_merge(repo):
    repo.git("merge", "--no-edit", "--no-verify", "edit")


def by_a_rebase_onto_the_edit(repo):
    repo.git("rebase", "edit")


def by_a_join(repo):
    repo.switch("edit")
    repo.hand_over()
    repo.switch("main")
    by_merge(repo)
    repo.handover("merge", "--commit", env=NO_HOOKS).ok()


def by_squash(repo):
    repo.git("merge", "--squash", "edit")
    repo.commit(verify=False).ok()


@pytest.mark.parametrize("land", [by_merge, *slow(by_squash, by_a_rebase_onto_the_edit, by_a_join)])
def test_an_edit_to_the_head_that_another_branch_did_not_see_is_told_and_can_be_kept(repo, land):
    head = repo.hand_over(open={"a": "Old."})
    repo.switch("-c", "edit")
    repo.edit(repo.file_of(head), "`a`: Old.", "`a` (owner kim): Old, and edited.")
    repo.commit_all(verify=False).ok()
    repo.switch("main")
    repo.hand_over(due={"a": "2099-01-01"})
    land(repo)

    status = repo.handover("status").ok()
    repo.paste(status.hint)
    repo.hand_over()

    [thread] = repo.json("status")["open"]
    assert status.warned_by == ["outdated-entry"]
    assert (thread["text"], thread["owner"], thread["due"]) == ("Old, and edited.", "kim", "2099-01-01")
    assert (repo.json("status")["findings"], repo.json("new")["remarks"]) == ([], [])


@pytest.mark.slow
@pytest.mark.parametrize("joins", ["automatic", "manual"])
def test_an_uncommitted_join_does_not_follow_to_an_older_branch(repo, joins):
    repo.configure(f"joins: {joins}\n")
    repo.hand_over(open={"a": "Old."})
    repo.git("branch", "older")
    for branch in ("left", "right"):
        repo.switch("-c", branch, "older")
        repo.hand_over(open={branch: "Theirs.", "a": f"From the {branch}."})
    repo.git("merge", "--no-edit", "--no-verify", "left")
    if joins == "manual":
        repo.handover("merge").ok()
    repo.hand_over(open={"a": "Mine."}, commit=False)
    repo.switch("older")
    hint = repo.handover("check").ok().hint
    repo.handover("close", "a", "Done.").ok()

    repo.paste(hint)

    assert (repo.errors(), repo.states(), repo.json("thread", "a")["about"]) == ([], {"a": "closed"}, "Old.")
    assert "Mine." in repo.handover("thread", "a").stdout
    assert not [name for _, _, names in os.walk(repo.path / "handovers") for name in names if "join" in name]
