"""Work in other worktrees and on other branches, and when it has landed."""

import shutil
import time

import pytest
from harness import Repo, message, slow

pytestmark = pytest.mark.usefixtures("quick_setup")

KIM = {"GIT_AUTHOR_NAME": "Kim", "GIT_AUTHOR_EMAIL": "kim@example.com"}


def days_ago(days):
    return dict.fromkeys(
        ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{int(time.time()) - days * 86400} +0000"
    )


def places(repo):
    answer = repo.json("next")
    works = [(t["key"], work) for t in answer["ready"] + answer["held"] for work in t["elsewhere"]]
    return sorted((key, work["branch"]) for key, work in works + [(w["key"], w) for w in answer["elsewhere"]])


def held(repo):
    return {thread["key"]: thread["why"] for thread in repo.json("next")["held"]}


def lines(repo, name, *numbers, key="job", **options):
    repo.write(name, "".join(f"line {number}\n" for number in numbers))
    repo.commit_all(message(key, f"work: write {len(numbers)} lines"), verify=False, **options).ok()


@pytest.fixture
def job(repo):
    repo.hand_over(open={"job": "Not begun."})
    return repo


def test_half_a_job_on_a_branch_is_shown_on_main_with_the_way_back(job):
    job.switch("-c", "half")
    job.work("job")
    job.handover("update", "job", "Parser done.", "--next", "The writer.", "--owner", "me").ok()
    job.hand_over()
    job.switch("main")

    for words in (["boot"], ["next"], ["status"], ["thread", "job"], ["report", "-o", "-"]):
        shown = job.handover(*words).stdout
        parts = ("on half, by Tester, 1 commit", "Parser done.", "Next: The writer.", "git switch half")
        assert [part for part in parts if part not in shown] == [], words
    [work] = job.json("next")["ready"][0]["elsewhere"]
    facts = {"branch": "half", "author": "Tester", "commits": 1, "state": "open", "owner": "me"}
    assert work == facts | {"date": work["date"], "text": "Parser done.\n- Next: The writer."}


def test_the_way_back_works_after_the_branchs_worktree_was_deleted_without_git(job, tmp_path):
    job.switch("-c", "half")
    job.work("job")
    job.switch("main")
    job.git("worktree", "add", str(tmp_path / "gone"), "half")
    shutil.rmtree(tmp_path / "gone")

    job.paste(job.handover("next").stdout.partition("(to continue: ")[2].partition(")")[0])

    assert job.run("git", "branch", "--show-current").stdout.strip() == "half"


def test_a_checkout_with_a_separate_git_folder_is_not_taken_for_deleted(job, tmp_path):
    job.git("init", "--separate-git-dir", str(tmp_path / "apart"))
    job.switch("-c", "half")
    job.work("job")
    job.git("worktree", "add", str(tmp_path / "linked"), "main")

    shown = job.handover("-C", str(tmp_path / "linked"), "next").stdout

    assert "on half" in shown
    assert "--ignore-other-worktrees" not in shown


@pytest.mark.parametrize("by_handover", [False, *slow(True)])
def test_a_branch_that_is_behind_is_told_what_main_has_closed(job, by_handover):
    job.handover("update", "job", "--priority", "high").ok()
    job.hand_over(open={"later": "Not begun.", "rest": "Not begun."})
    job.work("job")
    job.git("branch", "behind")
    for key in ("job", "later"):
        if by_handover:
            job.hand_over(close={key: "Done."})
        else:
            job.commit(f"work: finish\n\nWhy.\n\nCloses-Thread: {key}").ok()
    job.work("later")
    job.switch("behind")

    for words in (["boot"], ["next"], ["status"], ["thread", "job"], ["report", "-o", "-"]):
        assert "closed on main, which this branch is behind" in job.handover(*words).stdout, words
    assert "closed on main" not in job.handover("thread", "later").stdout
    assert job.json("next")["ready"][-1]["key"] == "job"
    assert places(job) == []


def test_with_five_pull_requests_open_there_is_work(repo, server):
    other = repo.clone("other", install=False)
    for number in range(5):
        other.switch("-c", f"pull-{number}", "main")
        other.work(f"feature-{number}", f"web: build part {number}", env=KIM | days_ago(5 - number))
    other.git("push", "-q", "--all", str(server.path))
    repo.git("fetch", "-q")

    for command in ("boot", "next", "status"):
        shown = repo.handover(command).stdout
        assert all(f"origin/pull-{n}, by Kim" in shown and f"build part {n}" in shown for n in range(5))
        assert "No thread is open" not in shown
    assert [work["key"] for work in repo.json("status")["elsewhere"]] == [
        f"feature-{n}" for n in (4, 3, 2, 1, 0)
    ]
    story = repo.json("thread", "feature-2")
    assert ([event["text"] for event in story["events"]], story["state"]) == (
        ["web: build part 2"],
        "pending",
    )


@pytest.mark.parametrize(
    ("env", "is_remote", "shown", "is_held"),
    [
        (KIM, True, True, True),
        ({}, True, True, False),
        (KIM | days_ago(40), False, True, False),
        (KIM | days_ago(40), True, False, False),
    ],
)
def test_only_anothers_fresh_work_holds_a_thread(job, env, is_remote, shown, is_held):
    job.switch("-c", "topic")
    job.work("job", env=env)
    job.switch("main")
    if is_remote:
        job.git("update-ref", "refs/remotes/origin/topic", "topic")
        job.git("branch", "-D", "topic")

    assert (bool(places(job)), held(job)) == (shown, {"job": "elsewhere"} if is_held else {})
    assert job.handover("update", "job", "--owner", "me").ok().warned_by == ["held-elsewhere"] * is_held


def test_a_worktrees_claim_lasts_through_its_draft_and_its_handover(job, tmp_path):
    job.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    side = Repo(tmp_path / "side")

    for words in (["update", "job", "--owner", "one"], ["new"], ["new", "--commit"]):
        side.handover(*words).ok()
        [work] = job.json("next")["held"][0]["elsewhere"]
        assert (work["worktree"], work["branch"], work["owner"]) == (str(side.path), "side", "one"), words

    assert job.handover("update", "job", "--owner", "two").warned_by == ["held-elsewhere"]
    job.git("merge", "-q", "side")
    assert held(job) == {}


def test_a_handover_that_only_lists_what_main_left_pending_is_no_work_on_that(job):
    job.work("pending", "work: begin it")
    job.commit(message("job", "work: finish") + "Closes-Thread: job\n", verify=False)
    job.switch("-c", "topic")
    job.hand_over(open={"theirs": "New."})
    job.switch("main")
    job.work("pending", "work: go on")

    assert places(job) == [("theirs", "topic")]


def squash(repo, *, more=()):
    repo.git("merge", "--squash", "topic")
    if more:
        repo.write("a.txt", "".join(f"line {number}\n" for number in more))
        repo.write("other.txt", "More.")
    repo.git("add", "-A")
    repo.git("commit", "--no-verify", "-m", "Only a title (#7)")


def rebase(repo):
    repo.git("cherry-pick", "..topic")


def close(repo):
    repo.hand_over(close={"job": "Done otherwise."})


LANDINGS = {
    "a title alone": squash,
    "another file too": lambda repo: squash(repo, more=range(1, 9)),
    "a rebase": rebase,
    "a merge": lambda repo: repo.git("merge", "--no-verify", "--no-edit", "topic"),
    "a closing": close,
}


@pytest.mark.parametrize("is_cached", [True, *slow(False)])
@pytest.mark.parametrize(
    "how", ["another file too", "a closing", *slow("a title alone", "a rebase", "a merge")]
)
def test_work_that_has_landed_is_not_shown_even_once_it_is_overwritten(job, how, is_cached):
    job.switch("-c", "topic")
    lines(job, "a.txt", 1, 2, 3, 99)
    lines(job, "a.txt", 1, 2, 3, 4, 5, 6, 7, 8)
    job.switch("main")
    job.work("none")
    assert not is_cached or places(job) == [("job", "topic")]

    LANDINGS[how](job)
    lines(job, "a.txt", 100, key="none")

    assert places(job) == places(job) == []


def test_work_after_a_squash_is_shown_until_that_is_squashed_too(job):
    job.switch("-c", "topic")
    lines(job, "a.txt", *range(20))
    job.switch("main")
    squash(job)
    job.switch("topic")
    lines(job, "b.txt", 1, 2)
    lines(job, "b.txt", 3)
    job.switch("main")
    assert job.json("next")["ready"][0]["elsewhere"][0]["commits"] == 2

    lines(job, "b.txt", 3, key="none")

    assert places(job) == []


@pytest.mark.parametrize("move", ["commit --allow-empty", *slow("commit --allow-empty --amend")])
def test_a_branch_that_moves_is_read_as_a_fresh_clone_would_read_it(job, move):
    job.switch("-c", "topic")
    for key in ("job", "second", "third"):
        job.work(key)
    for number in range(2):
        job.switch("main")
        job.json("next")
        job.switch("topic")
        job.git(*move.split(), "--no-verify", "-m", message(f"later-{number}"))
    job.switch("main")

    warm = job.json("next")
    shutil.rmtree(job.path / ".git/handover/cache")

    assert warm == job.json("next")
    assert len(warm["elsewhere"]) == (2 if "amend" in move else 4)


def test_other_work_on_the_same_file_and_thread_is_no_landing(job):
    job.switch("-c", "topic")
    lines(job, "a.txt", 1, 2, 3)
    job.switch("main")
    lines(job, "a.txt", 1, 5)

    assert places(job) == [("job", "topic")]


def test_a_branch_whose_handover_main_holds_has_landed(job):
    job.switch("-c", "topic")
    job.work("job")
    job.hand_over(open={"job": "Half done."})
    job.switch("main")
    assert places(job) == [("job", "topic")]

    job.git("checkout", "topic", "--", "handovers")
    job.commit(verify=False).ok()

    assert places(job) == []


def test_what_head_has_is_not_elsewhere_even_once_it_is_rebased(job, server):
    job.switch("-c", "topic")
    job.work("job")
    job.git("push", "-q", "--no-verify", "origin", "topic")
    job.switch("-c", "stacked")
    job.work("none")
    assert places(job) == []

    job.switch("main")
    job.work("none")
    assert places(job) == [("job", "topic")]

    job.git("rebase", "main", "stacked")
    assert places(job) == []


def test_a_thread_that_a_branch_reopens_is_shown_and_an_unchained_branch_is_not(job):
    job.configure('unchained_branches: ["release/*"]\n')
    close(job)
    for branch in ("topic", "release/1"):
        job.switch("-c", branch, "main")
        job.work("job")
    job.switch("main")

    assert places(job) == [("job", "topic")]


def test_a_landing_that_is_taken_back_is_work_again(job):
    job.switch("-c", "topic")
    job.work("job")
    job.switch("main")
    squash(job)
    assert places(job) == []

    job.git("reset", "-q", "--hard", "HEAD~")

    assert places(job) == [("job", "topic")]


def test_anothers_commits_on_the_remote_are_not_hidden_by_later_ones_on_the_local_branch(job, server):
    job.switch("-c", "shared")
    lines(job, "a", 1, env=days_ago(2))
    lines(job, "b", 2, env=KIM | days_ago(1))
    job.git("push", "-q", "--no-verify", "origin", "shared")
    job.git("reset", "-q", "--hard", "HEAD~")
    lines(job, "c", 3)
    job.switch("main")

    assert (places(job), held(job)) == ([("job", "origin/shared"), ("job", "shared")], {"job": "elsewhere"})


def test_a_key_that_only_another_branch_knows_is_placed_there_with_its_items(job):
    job.switch("-c", "art")
    job.handover("open", "logo", "Draw it.", "--due", "2020-01-01", "--waiting").ok()
    job.hand_over()
    job.switch("main")

    assert "open there, due 2020-01-01, waiting: Draw it." in job.handover("next").stdout
    refusal = job.handover("update", "logo", "--append", "Blue.")
    assert (refusal.refused_by, "git switch art" in refusal.stderr) == (["unknown-key"], True)
    assert [f["rule"] for f in job.json("open", "logo", "Again.")["findings"]] == ["held-elsewhere"]


def test_an_owners_claim_on_a_parked_branch_counts_against_another_owner(job):
    job.switch("-c", "first")
    job.handover("update", "job", "--owner", "agent-1").ok()
    job.hand_over()
    job.switch("main")

    assert job.json("next", "--owner", "agent-1")["held"] == []
    assert [t["why"] for t in job.json("next", "--owner", "agent-2")["held"]] == ["elsewhere"]
    assert job.json("update", "job", "--owner", "agent-1")["findings"] == []
    assert [f["rule"] for f in job.json("update", "job", "--owner", "b")["findings"]] == ["held-elsewhere"]


@pytest.mark.slow
def test_a_branch_has_not_landed_because_main_wrote_the_same_join(job):
    for branch in ("one", "two"):
        job.switch("-c", branch, "main")
        job.hand_over(open={branch: "Open."})
    job.switch("main")
    job.git("merge", "--no-verify", "--no-edit", "one", "two")
    job.switch("-c", "side")
    lines(job, "a", 1)
    job.handover("merge", "--commit").ok()
    job.switch("main")

    job.handover("merge", "--commit").ok()

    assert places(job) == [("job", "side")]
