"""The written workflow and the published action, each run whole under act."""

import json

from real_forge.runner import Act, act


def test_the_written_workflow_installs_the_tool_and_judges_each_event(new_team):
    team = new_team(flags=(), runner=Act)
    team.start("topic").work("search")
    number, check = team.propose("Index the titles")
    assert "ok: 1 commit checked" in check.ok().output

    merged = team.land(number, "squash")()

    assert merged.refused_by == ["lost-line"]


def test_the_action_judges_a_push(repo, source):
    steps = "[{uses: actions/checkout@v5}, {uses: team/handover@v1}]"
    repo.write("flow/job.yml", f"on: push\njobs: {{job: {{runs-on: ubuntu-latest, steps: {steps}}}}}\n")
    before = repo.head
    repo.commit_all("No shape", verify=False).ok()
    push = {"ref": "refs/heads/main", "before": before, "after": repo.head}
    event = repo.write(".git/event.json", json.dumps(push))

    result = act(repo, "push", event, "flow", f"--local-repository=team/handover@v1={source.path}")

    assert "subject-shape" in result.refused_by, result.output
