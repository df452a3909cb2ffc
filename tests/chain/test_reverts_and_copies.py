"""What a revert, a backport and a lapse do to a thread, in the views and in `new`."""

import pytest
from harness import NO_HOOKS, slow
from model.views import assert_the_cache_changes_nothing, cache_short_histories
from pull_requests import Request, commit

from handover.message.reading import Message

pytestmark = pytest.mark.usefixtures("quick_setup")

VIEWS = (["status"], ["next"], ["boot"], ["threads"], ["thread", "a"], ["report", "-o", "-"])
SHA, QUOTED = "f" * 40, "revert Fix it\n\nWhy.\n\nCloses-Thread: a"


@pytest.fixture(params=["whole", "behind a checkpoint"])
def state_of(request, repo, monkeypatch):
    if request.param != "whole":
        cache_short_histories(monkeypatch, 1)

    def state():
        [story] = assert_the_cache_changes_nothing(repo, ("thread", "a"))
        return story["state"], story.get("reverted")

    return state


def finish(repo, button="rebase"):
    repo.hand_over(open={"a": "The total is wrong."})
    repo.switch("-c", "topic")
    commit(repo, "Fix it", "Closes-Thread: a")
    Request(repo, title="Fix it").land(button, "Closes-Thread: a" * (button == "squash"))
    landed = repo.head
    repo.hand_over()
    return landed


def git_revert(repo, sha):
    repo.git("revert", "--no-edit", "-m1", sha)
    return repo.head


def gitea_revert(repo, sha):
    repo.git("revert", "--no-commit", "-m1", sha)
    repo.commit(f"revert {sha}\n\nrevert {repo.git('log', '-1', '--format=%B', sha)}", verify=False).ok()
    return repo.head


def squashed_revert(repo, sha):
    repo.git("revert", "--no-commit", "-m1", sha)
    repo.commit(f'Revert "{repo.git("log", "-1", "--format=%s", sha)}" (#8)', verify=False).ok()
    return repo.head


@pytest.mark.parametrize(
    "text",
    [
        f"revert {SHA}\n\n{QUOTED}",
        f"Undo it (#8)\n\n{QUOTED}",
        f"Merge pull request 'revert {SHA}' (#8) from undo into main\n\n{QUOTED}",
        f"Two things (#8)\n\n* Another\n\n* revert {SHA}\n\n{QUOTED}",
        'Revert "Fix it"\n\nCloses-Thread: a',
    ],
)
def test_a_revert_names_the_thread_and_never_asks_to_close_it(text):
    assert (Message(text).keys, Message(text).closings()) == (["a"], {})


@pytest.mark.parametrize(
    ("button", "revert"),
    [("merge", git_revert), *slow(("rebase", gitea_revert), ("squash", squashed_revert))],
)
def test_reverted_work_makes_a_closed_thread_pending_until_that_is_reverted(repo, state_of, button, revert):
    landed = finish(repo, button)
    assert state_of() == ("closed", None)

    undoing = revert(repo, landed)
    for _ in range(3):
        assert state_of() == ("pending", undoing)
        repo.work("none")
    redoing = revert(repo, undoing)
    assert state_of() == ("closed", None)
    repo.hand_over()
    assert (state_of(), repo.errors()) == (("closed", None), [])

    assert (revert(repo, redoing), "pending") == state_of()[::-1]


def test_new_reopens_it_says_why_and_what_waits_for_it_is_held_again(repo):
    landed = finish(repo)
    repo.handover("open", "release", "Ship.", "--after", "a").ok()
    repo.hand_over()

    undoing = git_revert(repo, landed)

    assert all(f"reverted by {undoing[:7]}" in repo.handover(*words).stdout for words in VIEWS)
    assert ([thread["key"] for thread in repo.json("next")["held"]], repo.errors()) == (["release"], [])
    assert f"reopened `a`, since commit {undoing[:7]} reverted" in repo.handover("new", "--commit").stderr
    assert repo.texts()["a"].startswith("The total is wrong.\nReopened, since")
    repo.hand_over(close={"a": "Not needed."})
    assert repo.states()["a"] == "closed"


def test_reverting_a_squash_that_held_the_work_and_its_closing_reopens_it(repo):
    repo.switch("-c", "topic")
    commit(repo, "Fix it", "Closes-Thread: a")
    repo.hand_over()
    Request(repo).land("squash", "Thread: a")

    git_revert(repo, "HEAD")
    repo.hand_over()

    assert (repo.states(), repo.errors()) == ({"a": "open"}, [])


def backport(repo, sha, *, altered):
    repo.switch("-c", "old", repo.git("rev-list", "--max-parents=0", "main"))
    repo.git("cherry-pick", *["-x"] * altered, sha, env={"GIT_COMMITTER_NAME": "Other"})
    if altered:
        repo.write("more", "for the old version\n")
        repo.git("add", "more")
        repo.git("commit", "--amend", "--no-edit", env=NO_HOOKS)
    repo.switch("main")
    repo.git("merge", "--no-edit", "old", env=NO_HOOKS)


@pytest.mark.parametrize("altered", [False, *slow(True)])
def test_a_backport_merged_back_leaves_it_closed_and_new_repeats_the_closing(repo, state_of, altered):
    begun = commit(repo, "Begin it", "Thread: a", env={"GIT_AUTHOR_DATE": "2020-01-01T00:00Z"})
    finish(repo)
    assert state_of() == ("closed", None)

    backport(repo, begun, altered=altered)

    assert state_of() == ("closed", None)
    assert "`a` stays closed" in repo.handover("new").stderr
    repo.hand_over()
    assert (state_of(), repo.errors()) == (("closed", None), [])
    assert [e["kind"] for e in repo.json("thread", "a")["events"]].count("closed") == 1
    commit(repo, "Other work of that second", "Thread: a", env={"GIT_AUTHOR_DATE": "2020-01-01T00:00Z"})
    assert state_of() == ("pending", None)


@pytest.mark.parametrize("copied", ["HEAD~", "HEAD"])
def test_a_copy_makes_no_request_lapse(repo, copied):
    repo.work("none")
    commit(repo, "Begin it", "Thread: a")
    commit(repo, "Fix it", "Closes-Thread: a")

    backport(repo, repo.git("rev-parse", copied), altered=False)

    assert "closed `a`" in repo.handover("new").stderr


@pytest.mark.slow
def test_every_view_says_why_a_request_lapsed_and_so_does_a_new_that_writes_a_join(repo):
    repo.configure("joins: automatic\n")
    for branch in ("one", "two"):
        repo.switch("-c", branch, "main")
        repo.hand_over(open={branch: "Open."})
    repo.switch("main")
    asking = commit(repo, "Fix it", "Closes-Thread: a")
    repo.work("a")
    repo.git("cherry-pick", "one", "two")

    assert all("request to close it lapsed: that commit" in repo.handover(*words).stdout for words in VIEWS)
    assert repo.json("thread", "a")["lapsed"]["commit"] == asking
    said = repo.handover("new", "--commit").stderr
    assert ("joined 2 heads" in said, "`a` stays open" in said) == (True, True)
    assert "lapsed" not in repo.json("thread", "a")
    repo.paste(said.partition("If it is done: ")[2].splitlines()[0])
    assert repo.states()["a"] == "closed"
