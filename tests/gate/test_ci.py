import re
import shutil

import pytest
import yaml
from ci_events import BAD, ZEROS, github, push_event, request_event, verdict
from harness import ROOT, need

pytestmark = pytest.mark.usefixtures("quick_setup")


SHAPE = [("subject-shape", "error")]
both = pytest.mark.parametrize("service", ["github", "gitlab"])


@both
def test_a_push_to_the_default_branch(repo, service):
    repo.commit(BAD, verify=False)
    before = repo.head
    repo.work("a")

    assert verdict(repo, push_event(service, repo, "main", before)) == (1, [])
    assert verdict(repo, push_event(service, repo, "main", ZEROS)) == (3, SHAPE)
    assert (
        "1 commit checked"
        in repo.handover("check", "--ci", env=push_event(service, repo, "main", before)).stdout
    )
    assert (
        "git fetch"
        in repo.json("check", "--ci", env=push_event(service, repo, "main", "f" * 40))["error"]["fix"]
    )


@both
@pytest.mark.parametrize("before", [ZEROS, "f" * 40])
def test_a_new_or_forced_topic_is_judged_from_the_default_branch(repo, service, before):
    repo.switch("-c", "topic")
    repo.commit(BAD, verify=False)
    repo.work("a")

    assert verdict(repo, push_event(service, repo, "topic", before)) == (2, SHAPE)


@both
def test_a_pull_request_answers_only_for_what_it_brings(repo, service):
    repo.write_handover(follows=[repo.hand_over(open={"a": "Open."})])
    repo.commit_all(BAD, verify=False)
    repo.switch("-c", "topic")
    repo.work("b")

    assert verdict(repo, request_event(service, repo)) == (2, [("dropped-thread", "warning")])


@both
def test_a_squashed_pull_request_needs_a_title_and_a_thread(repo, service):
    repo.configure("squash_merges: true\n")
    repo.switch("-c", "topic")
    repo.commit("wip").ok()
    assert repo.errors("--ci", env=request_event(service, repo, "Fix it")) == [
        "missing-thread",
        "subject-shape",
    ]

    repo.switch("topic")
    repo.work("a")
    assert repo.errors("--ci", env=request_event(service, repo)) == []


def test_a_merge_queue_a_tag_and_a_scheduled_run(repo):
    base = repo.head
    repo.commit(BAD, verify=False)
    repo.work("a")
    group = {"base_sha": base, "head_sha": repo.head, "base_ref": "refs/heads/main"}

    assert verdict(repo, github(repo, "merge_group", merge_group=group)) == (2, SHAPE)
    assert verdict(repo, github(repo, "push", ref="refs/tags/v1")) == (0, [])
    assert verdict(repo, github(repo, "schedule") | {"GITHUB_REF": "refs/heads/main"}) == (1, [])


@pytest.mark.parametrize(("service", "setting"), [("github", "fetch-depth: 0"), ("gitlab", "GIT_DEPTH")])
@pytest.mark.parametrize("depth", ["1", "2"])
def test_a_shallow_clone_never_passes(repo, service, setting, depth):
    before = repo.work("a")
    repo.work("a")
    clone = repo.clone("ci", "--depth", depth, install=False)

    assert (
        setting in clone.json("check", "--ci", env=push_event(service, clone, "main", before))["error"]["fix"]
    )


def test_annotations_carry_the_place_and_no_users_command(repo):
    before = repo.head
    repo.write("handovers/a,b\n::warning::x.md", "100% wrong")
    repo.commit_all(verify=False)

    output = repo.handover("check", "--ci", env=push_event("github", repo, "main", before)).stdout

    obeyed = re.sub(r"(?s)::stop-commands::(\w+)\n.*::\1::\n", "", output).splitlines()
    assert obeyed[0].startswith(
        "::error file=handovers/a%2Cb%0A%3A%3Awarning%3A%3Ax.md,line=1,title=bad-handover::"
    )
    assert obeyed[1:] == ["refused: 1 commit checked, 1 error"]


def test_outside_ci_is_exit_2(repo):
    assert repo.handover("check", "--ci").code == 2


def test_the_workflows_and_the_action_pass_actionlint(plain):
    actionlint = need(shutil.which("actionlint"), "actionlint")
    plain.handover("init", "--ci", "github", "--source", "git+https://example.com/h.git@v1").ok()
    plain.write("action/action.yml", (ROOT / "action.yml").read_text())
    workflow = yaml.safe_load(plain.read(".github/workflows/handover.yml"))
    # actionlint reads an action's steps only as a workflow's, so they are lent to one.
    steps = [{"uses": "./action"}, *yaml.safe_load(plain.read("action/action.yml"))["runs"]["steps"]]
    lent = {"on": "push", "jobs": {"use": {"runs-on": "ubuntu-latest", "steps": steps}}}
    plain.write(".github/workflows/action.yml", yaml.safe_dump(lent))

    plain.run(actionlint).ok()
    plain.run(actionlint, str(ROOT / ".github/workflows/systems.yml")).ok()

    assert {"HANDOVER_SOURCE": "git+https://example.com/h.git@v1"} in [
        s.get("env") for s in workflow["jobs"]["handover"]["steps"]
    ]


@pytest.mark.slow
@both
def test_a_pull_request_is_judged_as_the_commit_that_a_squash_makes(repo, service):
    repo.configure("squash_merges: true\n")
    repo.switch("-c", "topic")
    repo.hand_over()
    repo.work("late")

    result = repo.handover("check", "--ci", env=request_event(service, repo))

    assert (result.refused_by, "once squashed" in result.stdout) == (["unlisted-thread"], True)
    repo.switch("topic")
    repo.paste(result.hint)
    assert repo.errors("--ci", env=request_event(service, repo)) == []


def test_github_squashes_one_commit_with_its_own_message(repo):
    repo.configure("squash_merges: true\n")
    repo.switch("-c", "topic")
    repo.commit("wip\n\nWhy.\n\nThread: a").ok()

    assert repo.errors("--ci", env=request_event("github", repo, "auth: a good title")) == ["subject-shape"]


def test_the_number_that_github_adds_to_a_title_turns_no_pass_into_a_fault(repo):
    repo.configure("squash_merges: true\n")
    before, title = repo.head, "auth: ".ljust(72, "x")
    repo.switch("-c", "topic")
    repo.work("a", title)
    assert repo.errors("--ci", env=request_event("github", repo, title)) == []

    repo.switch("main")
    repo.work("a", f"{title} (#1234)")

    assert repo.errors("--ci", env=push_event("github", repo, "main", before)) == []


@both
def test_a_description_must_have_the_lines_that_the_squash_throws_away(repo, service):
    repo.configure("squash_merges: true\nsquash_message: description\n")
    repo.switch("-c", "topic")
    repo.commit("wip\n\nThread: a\nCloses-Thread: b", verify=False).ok()

    [finding] = [
        finding
        for finding in repo.json("check", "--ci", env=request_event(service, repo, body="Why.\n\nThread: a"))[
            "findings"
        ]
        if finding["severity"] == "error"
    ]

    lines = finding["fix"].split("\n")[1:]
    assert lines == ["Thread: b", "Closes-Thread: b"]
    assert (
        repo.errors(
            "--ci", env=request_event(service, repo, body="\r\n".join(["Why.", "", "Thread: a", *lines]))
        )
        == []
    )
