"""With no setting, what a button did never turns main red, and the merged run names what it lost."""

import pytest
from harness import NO_HOOKS, slow
from pull_requests import Request, commit, event, verdict

pytestmark = pytest.mark.usefixtures("quick_setup")

GITHUB = ("Merge pull request #1 from t/work\n\nCheckout flow", 'Revert "Checkout flow"')
GITLAB = (
    "Merge branch 'work' into 'main'\n\nCheckout flow\n\nSee merge request t/shop!1",
    "Revert \"Merge branch 'work' into 'main'\"\n\nThis reverts merge request !1",
)


@pytest.mark.parametrize(("merge", "revert"), [GITHUB, GITLAB])
@pytest.mark.parametrize("is_handed_over", [False, *slow(True)])
def test_a_revert_that_names_no_commit_leaves_the_thread_open(repo, merge, revert, is_handed_over):
    repo.switch("-c", "work")
    commit(repo, "Charge the card", "Closes-Thread: pay")
    repo.switch("main")
    repo.git("merge", "--no-ff", "-m", merge, "work", env=NO_HOOKS)
    merged = repo.head
    repo.switch("-C", "work")
    commit(repo, "Add a banner", "Closes-Thread: banner")
    repo.switch("main")
    repo.git(
        "merge", "--no-ff", "-m", merge.replace("1", "2").replace("Checkout", "Banner"), "work", env=NO_HOOKS
    )
    if is_handed_over:
        repo.hand_over()
    repo.git("revert", "--no-commit", "-m1", merged)
    repo.commit(revert).ok()

    repo.hand_over()

    assert repo.states() == {"pay": "open", "banner": "closed"}


@pytest.mark.parametrize("is_handed_over", [False, True])
def test_a_revert_that_is_squashed_under_another_title_is_named(repo, is_handed_over):
    fix = commit(repo, "Mend the total", "Closes-Thread: total")
    if is_handed_over:
        repo.hand_over()
    repo.switch("-c", "undo")
    repo.git("revert", "--no-edit", fix)
    request = Request(repo, title="Go back")
    request.land("squash")

    [lost] = request.after_merging()

    assert (lost["rule"], lost["key"], lost["severity"]) == ("lost-line", "total", "error")
    repo.paste(lost["fix"])
    assert (repo.states(), request.after_merging()) == ({"total": "open"}, [])


def test_a_squash_that_puts_work_beneath_its_own_handover_only_warns(repo):
    repo.switch("-c", "topic")
    repo.hand_over(open={"a": "Open."})
    repo.work("b")
    request = Request(repo)
    assert verdict(repo, request.event()) == []

    assert verdict(repo, request.land("squash", "Thread: b")) == [("unlisted-thread", "warning")]


@pytest.mark.parametrize("settings", ["", *slow("pull_requests: true\n")])
def test_a_handover_that_leaves_out_what_its_writer_saw_is_an_error(repo, settings):
    repo.configure(f"default_branch: main\n{settings}")
    before = repo.work("a")
    repo.write_handover(base=before)
    repo.commit_all(verify=False).ok()

    push = event(repo, "push", ref="refs/heads/main", before=before, after=repo.head)

    assert verdict(repo, push) == [("unlisted-thread", "error")]


def test_an_entry_that_another_branch_added_to_a_followed_handover_only_warns(repo):
    first = repo.hand_over(open={"a": "Open."})
    repo.switch("-c", "topic")
    repo.edit(repo.file_of(first), "- `a`", "- `b`: Late.\n- `a`")
    repo.commit_all().ok()
    request = Request(repo)
    repo.switch("main")
    repo.hand_over()

    assert verdict(repo, request.land("merge")) == [("dropped-thread", "warning")]


def test_after_a_fast_forward_the_merged_run_only_warns(repo):
    repo.switch("-c", "topic")
    repo.work("none")
    request = Request(repo, "Thread: form")
    repo.switch("main")
    repo.git("merge", "--ff-only", "topic")

    assert [(one["rule"], one["severity"]) for one in request.after_merging()] == [("lost-line", "warning")]


def test_the_hint_for_a_line_in_the_description_survives_the_merge_button(repo):
    repo.switch("-c", "topic")
    repo.work("none")
    words = {"description": "Closes-Thread: form", "title": "shop: add the form"}
    [warning] = repo.json("check", "--ci", env=Request(repo, **words).event())["findings"]

    repo.paste(warning["fix"])

    request = Request(repo, **words)
    assert (
        verdict(repo, request.event())
        == verdict(repo, request.land("merge"))
        == request.after_merging()
        == []
    )


def test_a_squashed_backport_loses_no_line(repo):
    repo.git("branch", "release")
    fix = commit(repo, "Escape the query", "Closes-Thread: xss")
    repo.switch("-c", "backport", "release")
    repo.git("cherry-pick", "-x", fix)
    commit(repo, "Only here", "Thread: own")
    request = Request(repo)
    base = {"ref": "release", "sha": repo.git("rev-parse", "release")}
    repo.switch("release")
    repo.git("merge", "--squash", "backport")
    repo.commit("Escape the query (#7)", verify=False).ok()

    findings = repo.json("check", "--ci", env=request.event(merged=True, base=base))["findings"]

    assert [finding["key"] for finding in findings] == ["own"]


@pytest.mark.slow
def test_a_pasted_mend_and_the_authors_own_recovery_agree(repo):
    repo.switch("-c", "topic")
    repo.write("log.py", "")
    repo.commit_all("log: drop the logger\n\nWhy.\n\nCloses-Thread: logs").ok()
    request = Request(repo)
    request.land("squash")
    other = repo.clone("other", "--single-branch")
    other.paste(request.after_merging()[0]["fix"])
    repo.hand_over()

    repo.git("pull", "--no-rebase", "--no-edit", str(other.path))

    repo.hand_over()
    assert repo.states() == {"logs": "closed"}


def test_a_closing_thread_is_not_overdue_and_a_wait_for_it_is_met(repo):
    repo.handover("open", "a", "Late.", "--due", "2020-01-01").ok()
    repo.handover("open", "b", "Waits.", "--after", "a").ok()
    repo.hand_over()
    assert repo.json("thread", "a")["overdue"]

    commit(repo, "Do it", "Closes-Thread: a")

    agenda = repo.json("next")
    assert [thread["key"] for thread in agenda["ready"]] == ["b"]
    assert [(thread["key"], thread["overdue"]) for thread in agenda["held"]] == [("a", False)]
