"""Whether a branch's work has landed is told by exact tests, and never by likeness."""

import os

import pytest
from harness import message

pytestmark = pytest.mark.usefixtures("quick_setup")

LOCK = "".join(f"package-{number}\n" for number in range(100))
CODE = "".join(f"line {number}\n" for number in range(30))


def commit(repo, files, key="job", subject="work: do a thing", *options, **more):
    for name, text in files.items():
        repo.write(name, text)
    repo.commit_all(message(key, subject), *options, verify=False, **more).ok()


def shown(repo):
    return [work["branch"] for work in repo.json("thread", "job")["elsewhere"]]


@pytest.fixture
def topic(job):
    commit(job, {"code": CODE}, "none")
    job.switch("-c", "topic")
    return job


def test_a_lock_file_that_main_also_got_hides_nothing(topic):
    commit(topic, {"lock": LOCK, "fix": "The fix.\n"})
    topic.switch("main")
    commit(topic, {"lock": LOCK}, "none")

    assert shown(topic) == ["topic"]


def test_a_commit_that_was_amended_after_its_cherry_pick_has_not_landed(topic):
    commit(topic, {"lock": LOCK})
    topic.switch("main")
    topic.work("none")
    topic.git("cherry-pick", "topic")
    assert shown(topic) == []

    topic.switch("topic")
    commit(topic, {"fix": "The fix.\n"}, "job", "work: do a thing", "--amend")
    topic.switch("main")

    assert shown(topic) == ["topic"]


def test_a_subject_within_another_means_nothing(topic):
    topic.write("fix", "The fix.\n")
    topic.commit_all("fix\n\nThread: job", verify=False).ok()
    topic.switch("main")
    topic.write("other", "")
    topic.commit_all("Add a prefix\n\n* prefix\n\nThread: job", verify=False).ok()

    assert shown(topic) == ["topic"]


def test_a_squash_that_followed_a_rename_has_landed(topic):
    commit(topic, {"code": CODE.replace("line 3\n", "three\n")})
    commit(topic, {"code": CODE.replace("line 3\n", "Three\n")})
    topic.switch("main")
    topic.git("mv", "code", "moved")
    commit(topic, {}, "none")
    topic.git("merge", "--squash", "topic")
    topic.commit("A title alone", verify=False).ok()

    assert shown(topic) == []


def test_a_squash_that_resolved_a_conflict_has_landed_with_its_handover(topic):
    commit(topic, {"code": "Ours.\n"})
    topic.hand_over()
    topic.switch("main")
    commit(topic, {"code": "Theirs.\n"}, "none")
    topic.run("git", "merge", "--squash", "topic")
    topic.write("code", "Both.\n")
    topic.commit_all("A title alone", verify=False).ok()

    assert shown(topic) == []


def test_a_handover_that_the_branch_only_restored_lands_nothing(topic):
    topic.switch("main")
    topic.hand_over()
    topic.switch("-c", "fix", "main")
    commit(topic, {"fix": "The fix.\n"})
    topic.git("revert", "--no-edit", "main")
    topic.hand_over("-m", "Restored")
    topic.switch("topic")
    topic.git("merge", "--ff-only", "main")
    topic.git("branch", "-f", "main", "main~")

    assert shown(topic) == ["fix"]


@pytest.mark.parametrize("taking", ["merge --squash main", "cherry-pick --no-commit main"])
def test_a_handover_that_the_branch_took_from_main_lands_nothing(topic, taking):
    commit(topic, {"fix": "The fix.\n"})
    topic.switch("main")
    topic.hand_over()
    topic.switch("topic")
    topic.git(*taking.split())
    topic.git("commit", "--no-verify", "-C", "main")
    topic.switch("main")

    assert shown(topic) == ["topic"]


def test_an_empty_diff_lands_only_by_ancestry(topic):
    commit(topic, {})
    topic.switch("main")
    topic.work("none")
    assert shown(topic) == ["topic"]

    topic.git("merge", "--no-verify", "--no-edit", "topic")

    assert shown(topic) == []


def test_looking_leaves_no_object_behind(topic):
    commit(topic, {"code": CODE + "Ours.\n"})
    topic.switch("main")
    commit(topic, {"code": "Theirs.\n" + CODE}, "none")
    before = topic.git("count-objects")

    assert (shown(topic), topic.git("count-objects")) == (["topic"], before)


def test_a_stale_worktree_holds_no_thread(job, tree):
    long_ago = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2020-01-01T00:00:00Z")
    commit(tree, {"fix": ""}, env=long_ago)
    assert ([one["key"] for one in job.json("next")["ready"]], shown(job)) == (["job"], ["agent"])

    commit(tree, {"more": ""})

    assert job.json("next")["ready"] == []


def test_one_branch_that_cannot_be_read_hides_no_other(topic):
    topic.work("job")
    topic.switch("-c", "broken", "main")
    topic.hand_over(open={"job": "Unreadable."})
    topic.switch("main")
    blob = topic.git("diff", "--raw", "--no-abbrev", "main", "broken").split()[3]
    os.unlink(topic.path / ".git/objects" / blob[:2] / blob[2:])

    status = topic.handover("status").ok()

    assert (status.warned_by, "topic" in shown(topic)) == (["unread-branch"], True)
