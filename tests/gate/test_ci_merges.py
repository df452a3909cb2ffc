"""Where the service checks out only the branch, the job judges the merge all the same."""

import pytest
from ci_events import BAD, github, hand_over_on_both, push_event, verdict
from harness import slow

pytestmark = pytest.mark.usefixtures("quick_setup")

TWO_HEADS = [("two-heads", "error")]


def merge_request_pipeline(repo):
    return {
        "GITLAB_CI": "true",
        "CI_MERGE_REQUEST_TITLE": "auth: fix",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": "",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": repo.git("merge-base", "main", "topic"),
    }


def branch_pipeline(repo):
    event = push_event("gitlab", repo, "topic", repo.git("rev-parse", "HEAD^"))
    return event | {"HANDOVER_MERGE_TARGET": "main"}


def checkout_of_the_head(repo):
    request = {"title": "auth: fix", "head": {"sha": repo.head}, "base": {"ref": "main", "sha": "main"}}
    return github(repo, "pull_request", pull_request=request)


@pytest.mark.parametrize("event", [merge_request_pipeline, *slow(branch_pipeline, checkout_of_the_head)])
def test_a_sound_branch_fails_if_its_merge_would(repo, sealed, event):
    hand_over_on_both(repo)
    (sealed / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    before = repo.git("for-each-ref"), repo.git("status", "--porcelain")

    assert verdict(repo, event(repo)) == (1, TWO_HEADS)
    assert (repo.git("for-each-ref"), repo.git("status", "--porcelain")) == before


def test_a_branch_pipeline_answers_for_earlier_pushes_too(repo):
    repo.switch("-c", "topic")
    repo.commit(BAD, verify=False).ok()
    repo.commit("fixup! No shape", verify=False).ok()
    repo.work("a")
    event = branch_pipeline(repo)

    assert repo.errors("--ci", env=event) == ["subject-shape", "unsquashed"]
    assert verdict(repo, event | {"HANDOVER_MERGE_TARGET": ""}) == (1, [])


@pytest.mark.slow
def test_an_unchained_branch_is_not_on_its_way_to_main(repo):
    repo.configure("unchained_branches: [topic]\n")
    hand_over_on_both(repo)

    assert verdict(repo, branch_pipeline(repo)) == (1, [])


def test_a_request_that_conflicts_is_judged_at_its_tip(repo):
    repo.git("branch", "topic")
    repo.work("a", file="same.txt")
    repo.switch("topic")
    repo.work("b", "No shape", file="same.txt", verify=False)

    assert verdict(repo, merge_request_pipeline(repo)) == (1, [("subject-shape", "error")])


def test_a_stale_copy_of_the_target_adds_none_of_its_commits(repo):
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.commit(BAD, verify=False).ok()
    repo.switch("-c", "topic")
    repo.work("a")

    assert verdict(repo, merge_request_pipeline(repo)) == (1, [])


def test_a_clone_without_the_target_never_passes(repo):
    repo.switch("-c", "topic")
    repo.work("a")
    event = merge_request_pipeline(repo)
    repo.git("branch", "-D", "main")

    assert "git fetch origin main" in repo.json("check", "--ci", env=event)["error"]["fix"]


@pytest.mark.parametrize(
    ("setting", "errors"),
    [("lanes: [work]\n", ["missing-thread"]), *slow(("squash_message: description\n", []))],
)
def test_a_branch_pipeline_says_what_it_cannot_see_of_a_squash(repo, setting, errors):
    repo.configure(f"squash_merges: true\n{setting}")
    repo.switch("-c", "topic")
    repo.commit("wip", verify=False).ok()
    assert repo.errors("--ci", env=branch_pipeline(repo)) == errors

    repo.work("a")
    result = repo.handover("check", "--ci", env=branch_pipeline(repo)).ok()
    assert "unseen-request" in result.warned_by

    repo.switch("-C", "topic", "main")
    repo.hand_over()
    repo.work("late")
    assert repo.errors("--ci", env=branch_pipeline(repo)) == ["unlisted-thread"]
