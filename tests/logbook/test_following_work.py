"""A change goes where its work goes, through switches, renames, resets and rewrites."""

import pytest
from harness import NO_HOOKS, message, slow
from pull_requests import Request


@pytest.fixture
def fixed(job):
    """On `topic`, with a fix and an unwritten closing."""
    job.switch("-c", "topic")
    job.work("job")
    job.handover("close", "job", "Mended.").ok()
    return job


def fix_up(repo):
    editor = {"GIT_SEQUENCE_EDITOR": "sed -i.bak 2s/pick/fixup/"}
    repo.git("rebase", "-i", "HEAD~2", env=editor)


def test_a_change_without_work_follows_a_switch(job):
    job.switch("-c", "topic")
    job.handover("update", "job", "Begun.").ok()

    job.switch("main")

    assert job.texts() == {"job": "Begun."}


def test_a_closing_waits_on_the_branch_that_has_its_fix(fixed):
    fixed.switch("main")
    fixed.hand_over()
    assert fixed.states() == {"job": "open"}
    [work] = fixed.json("thread", "job")["elsewhere"]
    assert (work["branch"], work["state"]) == ("topic", "closed")

    fixed.git("merge", "--no-edit", "topic")

    assert "): Mended." in fixed.json("new")["markdown"]


@pytest.mark.parametrize("landing", ["cherry-pick topic", *slow("merge --squash topic")])
def test_it_comes_back_once_that_has_landed_and_the_branch_is_gone(fixed, landing):
    fixed.switch("main")
    fixed.work("none")
    fixed.git(*landing.split())
    fixed.commit("A title alone", verify=False).ok()

    fixed.git("branch", "-D", "topic")

    assert (fixed.states(), fixed.json("status")["orphaned"]) == ({"job": "closed"}, [])


def test_a_closing_does_not_outlive_a_reset_of_its_fix(fixed):
    fixed.git("reset", "--hard", "HEAD^")

    fixed.hand_over()

    assert "reset away" in fixed.texts()["job"]
    assert "Closed there: Mended." in fixed.texts()["job"]


def test_a_closing_does_not_outlive_a_revert_of_its_fix(fixed):
    fixed.git("revert", "--no-edit", "HEAD")

    assert "withdrew the closing of `job` (Mended.)" in fixed.handover("new").stderr
    assert fixed.states() == {"job": "open"}


def test_the_fix_may_be_committed_after_its_closing_was_typed(job):
    job.handover("close", "job", "Mended.").ok()

    assert job.commit(message("job")).ok().warned_by == []
    assert "): Mended." in job.json("new")["markdown"]


def test_a_rename_changes_nothing(fixed):
    fixed.switch("main")
    fixed.git("branch", "-m", "topic", "renamed")
    assert (fixed.states(), fixed.json("status")["orphaned"]) == ({"job": "open"}, [])

    fixed.switch("renamed")

    assert fixed.states() == {"job": "closed"}


@pytest.mark.parametrize("operation", ["rebase --exec false main", *slow("bisect start HEAD main")])
def test_nothing_changes_state_while_git_is_midway(job, operation):
    job.switch("-c", "topic")
    for key in ("none", "none", "job"):
        job.work(key)
    job.handover("close", "job", "Mended.").ok()
    tip = job.head

    job.run("git", *operation.split())

    assert job.head != tip
    assert (job.states(), job.json("status")["orphaned"]) == ({"job": "closed"}, [])


def test_a_handover_that_is_reset_away_gives_its_changes_back(fixed):
    fixed.hand_over("-m", "A title", "-m", "Some prose.")

    fixed.git("reset", "--hard", "HEAD^")

    written = fixed.json("new")["markdown"]
    assert all(text in written for text in ("# A title", "Some prose.", "): Mended."))


@pytest.mark.parametrize("is_swept", [False, True])
def test_a_draft_keeps_its_words_though_its_undone_commit_is_on_another_branch(fixed, is_swept):
    fixed.hand_over(open={"other": "Kept."})
    fixed.git("branch", "pushed")
    fixed.git("reset", "HEAD^")
    fixed.hand_over(open={"more": "Added."}, commit=False)
    if is_swept:
        fixed.git("clean", "-fd")

    fixed.hand_over()

    assert (fixed.texts(), fixed.states()["job"]) == ({"other": "Kept.", "more": "Added."}, "closed")


def test_words_that_were_amended_out_do_not_return(job):
    job.handover("update", "job", "--append", "A slip.").ok()
    job.edit(job.file_of(job.hand_over()), "\n  A slip.", "")

    job.commit_all(message(), "--amend").ok()

    assert (job.texts(), job.json("status")["unwritten"]) == ({"job": "Not begun."}, 0)


def test_the_lines_that_a_fixup_throws_away_come_back(job):
    job.switch("-c", "topic")
    job.work("none")
    job.write("more", "")
    job.commit_all(message("fresh", "lexer: end the job") + "Closes-Thread: job\n").ok()

    fix_up(job)

    assert job.errors() == []
    assert "end the job" in job.handover("graph", "fresh").ok().stdout
    assert "fresh" in [hit.get("key") for hit in job.json("search", "fresh")["results"]]
    job.hand_over()
    assert job.states() == {"fresh": "open", "job": "closed"}


@pytest.mark.parametrize(
    ("setting", "number", "state"),
    [("true", "", "closed"), *slow(("false", " (#1)", "closed"), ("false", "", "open"))],
)
def test_a_review_fix_in_the_same_squashed_request_leaves_its_closing_standing(job, setting, number, state):
    job.configure(f"pull_requests: {setting}\n")
    job.switch("-c", "topic")
    job.write("fix", "")
    job.commit_all(message("job") + "Closes-Thread: job\n").ok()
    job.work("job")
    job.switch("main")
    job.git("merge", "--squash", "topic")
    job.commit(f"A title alone{number}", env=NO_HOOKS).ok()
    job.git("branch", "-D", "topic")

    job.hand_over()

    assert job.states() == {"job": state}


def test_a_key_that_is_reworded_away_is_withdrawn(job):
    job.work("tpyo")

    job.commit(message("job"), "--amend").ok()

    assert (job.states(), job.json("status")["orphaned"]) == ({"job": "open"}, [])


@pytest.mark.parametrize("how", ["amended", *slow("redone")])
def test_restacking_does_not_bring_an_old_text_back(job, how):
    job.switch("-c", "lower")
    path = job.file_of(job.hand_over(open={"job": "Wrong."}))
    old = job.head
    job.switch("-c", "upper")
    job.hand_over(open={"other": "On top."})
    job.switch("lower")
    if how == "amended":
        job.edit(path, "Wrong.", "Right.")
        job.commit_all(message(), "--amend").ok()
    else:
        job.git("reset", "HEAD^")
        job.hand_over(open={"job": "Right."})

    job.git("rebase", "--onto", "lower", old, "upper")

    assert job.texts() == {"job": "Right.", "other": "On top."}
    assert "Right." in job.json("new", "--commit")["markdown"]


@pytest.mark.parametrize("backend", ["--merge", *slow("--apply")])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_closing_does_not_outlive_a_fix_that_a_rebase_skipped(job, backend, is_first):
    job.work("none", file="a.py")
    job.switch("-c", "topic")
    if not is_first:
        job.work("none")
    job.work("job", file="a.py")
    job.handover("close", "job", "Mended.").ok()
    job.switch("main")
    job.work("none", "work: do otherwise", file="a.py")
    assert job.run("git", "rebase", backend, "main", "topic").code

    job.git("rebase", "--skip")
    job.hand_over()

    assert job.states() == {"job": "open"} and "Closed there: Mended." in job.texts()["job"]


def test_a_closing_is_withdrawn_once_the_squash_of_its_fix_is_reverted(fixed):
    Request(fixed).land("squash")
    fixed.git("branch", "-D", "topic")
    assert fixed.states() == {"job": "closed"}

    fixed.git("revert", "--no-edit", "HEAD", env=NO_HOOKS)

    assert fixed.states() == {"job": "open"}


@pytest.mark.parametrize("more", [(), ("--tried", "A cache.")])
def test_a_redone_handovers_text_stays_when_the_last_ref_lets_the_first_one_go(job, more):
    job.switch("-c", "topic")
    job.work("job")
    job.handover("update", "job", "Old.", *more).ok()
    job.hand_over()
    job.git("branch", "backup")
    job.git("reset", "--hard", "HEAD^")
    job.handover("update", "job", "New.").ok()
    job.hand_over()

    job.git("branch", "-D", "backup")
    job.hand_over()

    assert job.texts()["job"] == ("New.\n- Tried: A cache." if more else "New.")


def test_a_worktree_holds_its_thread_while_its_rebase_is_stopped(job, tree):
    job.work("none", "work: do otherwise", file="a.py")
    tree.work("job", file="a.py")
    before = job.json("next")

    assert tree.run("git", "rebase", "main").code

    assert before["held"] and job.json("next") == before


def test_a_key_that_a_squash_dropped_is_shown_between_the_fetch_and_the_pull(job):
    job.switch("-c", "topic")
    job.work("fresh")
    Request(job).land("squash")
    job.git("update-ref", "refs/remotes/origin/main", "main")
    job.git("reset", "--hard", "HEAD^")
    job.git("branch", "-D", "topic")

    assert "git pull" in job.handover("thread", "fresh").ok().stdout
    job.git("merge", "origin/main")
    assert (job.states()["fresh"], job.json("status")["orphaned"]) == ("pending", [])


def test_discard_names_a_reopening_that_has_no_text(job):
    job.hand_over(close={"job": "Done."})
    job.handover("open", "job", "--reopen").ok()

    assert job.json("new", "--discard")["remarks"] == ["discarded the opening of `job`"]
