"""What a removed worktree or a deleted branch leaves behind."""

import datetime
import time

import pytest
from harness import Repo, slow

TODAY = datetime.datetime.now(datetime.UTC).date()


def orphans(repo):
    return [(row["key"], row["branch"]) for row in repo.json("status")["orphaned"]]


def test_new_takes_in_the_words_and_the_lessons_but_neither_the_claim_nor_the_closing(job, tree, throw_away):
    lines = ["--append", "Half is ported.", "--append", "Tried: errors=strict, which leaks."]
    tree.handover("update", "job", *lines, "--owner", "agent-2", "--priority", "high").ok()
    tree.work("job")
    tree.handover("close", "job", "Done.").ok()
    tree.hand_over()
    throw_away()
    assert (orphans(job), job.texts()) == ([("job", "agent")], {"job": "Not begun."})

    written = job.json("new", "--commit")

    assert written["markdown"].partition("## Open threads\n\n")[2].splitlines() == [
        "- `job` (priority high): Not begun.",
        f"  - From `agent`, deleted unmerged ({TODAY}): Half is ported. Closed there: Done.",
        "  - Tried: errors=strict, which leaks.",
    ]
    assert written["remarks"][0].startswith("took in `job`. From `agent`")
    assert orphans(job) == []
    assert job.json("new")["markdown"].count("Half is ported.") == 1


def test_an_item_that_has_changed_since_stays_as_it_is(job, tree, throw_away):
    tree.handover("update", "job", "--priority", "high", "--due", "2099-01-01").ok()
    throw_away()
    job.handover("update", "job", "--priority", "low").ok()

    job.hand_over()

    assert sorted(job.json("thread", "job")["items"]) == ["due 2099-01-01", "priority low"]


@pytest.fixture
def stray(job, tree, throw_away):
    """An orphan whose thread main has never heard of."""
    tree.handover("open", "stray", "The cache is to blame.").ok()
    throw_away()
    return job


def test_an_unknown_thread_is_shown_with_its_text_and_never_published_unasked(stray):
    for command in ("boot", "next", "status"):
        assert "The cache is to blame." in stray.handover(command).stdout, command
    assert [thread["key"] for thread in stray.json("next")["ready"]] == ["job"]

    assert "stray" not in stray.json("new", "--commit")["markdown"]
    assert orphans(stray) == [("stray", "agent")]


@pytest.mark.parametrize("words", [["update", "stray", "--append", "Mine."], ["open", "stray", "Mine."]])
def test_update_or_open_takes_it_in(stray, words):
    stray.handover(*words).ok()
    stray.hand_over()

    assert all(text in stray.texts()["stray"] for text in ("The cache is to blame.", "Mine.", "From `agent`"))
    assert orphans(stray) == []


def test_close_dismisses_it_in_this_clone_only_and_it_can_still_be_found(stray):
    assert "The cache is to blame." in stray.handover("close", "stray", "Not ours.").ok().output

    assert orphans(stray) == []
    assert "stray" not in stray.json("new", "--commit")["markdown"]
    assert [hit["key"] for hit in stray.json("search", "cache")["results"]] == ["stray"]
    assert "The cache is to blame." in stray.handover("thread", "stray").ok().stdout


def test_a_stale_one_is_shown_by_its_key_alone(stray):
    logbook, now = stray.read(".git/handover/logbook"), str(int(time.time()))
    stray.write(".git/handover/logbook", logbook.replace(f'"time":{now[:5]}', '"time":15000'))

    for command in ("boot", "next", "status"):
        shown = stray.handover(command).stdout
        assert ("stray" in shown, "The cache" in shown) == (True, False), command


def test_a_thread_that_has_closed_since_stays_closed(job, tree, throw_away):
    tree.handover("update", "job", "--append", "The lexer is fine.").ok()
    tree.hand_over("-m", "A dead end", "-m", "Prose about zebras.")
    throw_away()
    job.git("commit", "--allow-empty", "-m", "work: end it\n\nIt is done.\n\nCloses-Thread: job")

    job.hand_over()

    assert (job.states(), orphans(job)) == ({"job": "closed"}, [])
    story = job.handover("thread", "job").stdout
    assert ("The lexer is fine." in story, "Prose about zebras." in story) == (True, True)
    [hit] = job.json("search", "zebras")["results"]
    assert job.json("show", hit["handover"])["title"] == "A dead end"


def test_a_branch_that_was_merged_is_not_called_unmerged(job, tree, throw_away):
    tree.work("job")
    tree.handover("open", "stray", "Noticed on the way.").ok()
    job.git("merge", "agent")
    throw_away()

    assert "From `agent`, merged without it" in job.handover("status").stdout


def test_a_key_that_only_a_deleted_commit_named_is_kept(job, tree, throw_away):
    tree.work("stray", "cache: drop the stale rows")
    throw_away()
    job.git("reflog", "expire", "--expire=now", "--all")
    job.git("gc", "-q", "--prune=now")

    [orphan] = job.json("status")["orphaned"]

    assert (orphan["key"], orphan["text"].startswith("cache: drop the stale rows")) == ("stray", True)


def test_a_worktree_that_reuses_a_path_and_a_name_inherits_nothing(stray):
    stray.git("worktree", "add", "-q", "-b", "agent", "../agent")
    second = Repo(stray.path.with_name("agent"))

    assert (second.texts(), orphans(second)) == ({"job": "Not begun."}, [("stray", "agent")])


@pytest.mark.parametrize("sweep", ["clean -ffdx", *slow("stash --all")])
def test_a_sweep_of_the_work_tree_takes_neither_changes_nor_a_draft(job, sweep):
    job.hand_over("-m", "A title", "-m", "Some prose.", open={"drafted": "In the draft."}, commit=False)
    job.handover("open", "typed", "Not yet.").ok()

    job.git(*sweep.split())

    written = job.json("new")["markdown"]
    assert all(text in written for text in ("# A title", "Some prose.", "In the draft.", "Not yet."))


def test_two_worktrees_may_both_take_one_in_and_the_join_says_it_once(job, tree, throw_away):
    job.configure("joins: automatic\n")
    tree.handover("update", "job", "--append", "Only once.").ok()
    throw_away()
    job.git("worktree", "add", "-q", "-b", "other", "../other")
    other = Repo(job.path.with_name("other"))
    other.handover("new").ok()
    job.hand_over()
    other.commit_all().ok()

    job.git("merge", "--no-edit", "other")
    job.hand_over()

    assert job.texts()["job"].count("Only once.") == 1


@pytest.mark.parametrize("first_name", ["agent", *slow("earlier")])
def test_a_pushed_branch_that_vanishes_waits_for_a_fetch(job, server, tree, throw_away, first_name):
    job.git("push", "-q", "origin", "main")
    tree.git("branch", "-M", first_name)
    tree.handover("update", "job", "--append", "Pushed.").ok()
    tree.work("job")
    tree.git("branch", "-M", "agent")
    tree.git("push", "-q", "origin", "agent")
    server.git("branch", "-D", "agent")
    job.git("remote", "prune", "origin")
    throw_away()

    assert "It may have been merged: git fetch" in job.handover("status").stdout
    assert "Pushed." not in job.json("new", "--commit")["markdown"]
    job.git("fetch", "-q")
    assert "deleted unmerged" in job.json("new")["markdown"]
