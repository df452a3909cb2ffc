"""The written GitLab job, run by gitlab-ci-local's shell executor."""

import json
import os
import re

import pytest
from ci_events import hand_over_on_both
from harness import ROOT, need, node_module

pytestmark = [pytest.mark.slow, pytest.mark.any_git, pytest.mark.usefixtures("quick_setup")]

THEIRS = """\
stages: [build, deploy]
default:
  before_script: [test "$CI_JOB_NAME" != handover]
variables:
  GIT_STRATEGY: none
build: {stage: build, script: [echo built]}
deploy: {stage: deploy, script: [echo deployed]}
"""


def add_job(repo, image, pipeline=None):
    if pipeline:
        repo.write(".gitlab-ci.yml", pipeline)
    said = repo.handover("init", "--ci", "gitlab", "--source", image.wheel).ok().stdout
    if pipeline:
        repo.write(".gitlab-ci.yml", pipeline + re.search(r"(?m)^include:\n.*\n", said)[0])
    repo.paste(said.splitlines()[-1])


def gitlab(repo, image, *words, **variables):
    """Runs a pipeline in a fresh clone, which has `repo` as its origin."""
    node = ROOT / ".tools/conda/bin/node"
    need(node.exists(), "Node 22, which .ci/run installs")
    runner = repo.clone(f"runner-{os.urandom(4).hex()}", install=False)
    given = {"GITLAB_CI": "true", "CI_DEFAULT_BRANCH": "main", "CI_PROJECT_PATH": "repo"} | variables
    return runner.run(
        *map(
            str, (node, node_module(".bin/gitlab-ci-local"), "--force-shell-executor", "--no-color", *words)
        ),
        f"--ignore-predefined-vars={','.join(given)}",
        *(f"--variable={name}={value}" for name, value in given.items()),
        env={
            "PATH": f"{image.scripts}{os.pathsep}{os.environ['PATH']}",
            "PIP_NO_INDEX": "1",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        },
    )


def merge_request(repo):
    return {
        "CI_PIPELINE_SOURCE": "merge_request_event",
        "CI_COMMIT_BRANCH": "",
        "CI_MERGE_REQUEST_PROJECT_PATH": "repo",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": repo.git("merge-base", "main", "topic"),
    }


def test_the_job_is_the_whole_pipeline_of_a_project_that_had_none(repo, image):
    before = repo.head
    add_job(repo, image)
    assert "1 commit checked" in gitlab(repo, image, CI_COMMIT_BEFORE_SHA=before).ok().output
    assert (image.scripts / "handover").exists()

    hand_over_on_both(repo)

    assert gitlab(repo, image, **merge_request(repo)).refused_by == ["two-heads"]
    [job] = json.loads(gitlab(repo, image, "--list-json").ok().stdout)
    assert job["stage"] not in (".pre", ".post"), "GitLab starts no pipeline for those alone"


def test_in_a_projects_pipeline_the_job_neither_starts_one_nor_holds_one_up(repo, image):
    add_job(repo, image, THEIRS)
    hand_over_on_both(repo)

    result = gitlab(repo, image)

    assert result.refused_by == ["two-heads"]
    assert re.search(r"PASS +deploy", result.output)
    # gitlab-ci-local lists a job that GitLab would drop with its pipeline, so only the stage can be held.
    listed = json.loads(gitlab(repo, image, "--list-json", **merge_request(repo)).ok().stdout)
    assert [(job["stage"], job["needs"]) for job in listed if job["name"] == "handover"] == [(".post", [])]


def test_a_forks_request_is_merged_into_the_upstreams_branch(repo, image):
    add_job(repo, image)
    repo.join_manually()
    fork = repo.clone("fork", install=False)
    repo.hand_over(open={"a": "Open."})
    fork.switch("-c", "topic")
    fork.hand_over(open={"b": "Open."})
    url = f"{fork.path.as_uri()}.git"
    repo.git("clone", "-q", "--bare", ".", f"{repo.path}.git")

    result = gitlab(fork, image, **merge_request(fork), CI_PROJECT_PATH="fork", CI_REPOSITORY_URL=url)

    assert result.refused_by == ["two-heads"]
