"""The recipes in docs/dev/architecture.md, followed on a copy of the package with their printed code."""

import json
import re
import shutil

import pytest
from harness import ROOT, Repo, message

pytestmark = [pytest.mark.slow, pytest.mark.any_git]


def recipe(heading):
    page = (ROOT / "docs/dev/architecture.md").read_text("utf-8")
    return re.findall(r"(?s)```\w+\n(.*?)```", page.split(f"### {heading}\n")[1].split("\n### ")[0])


@pytest.fixture
def copy(tmp_path, monkeypatch):
    for name in ("handover", "hooks"):
        shutil.copytree(ROOT / name, tmp_path / "copy" / name)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "copy"))
    monkeypatch.setattr(Repo, "preloaded", None)
    return Repo(tmp_path / "copy")


def test_a_chain_rule_is_applied_by_every_command_that_judges(repo, copy):
    [rule] = recipe("Add a chain rule")
    copy.edit(
        "handover/chain/rules/threads.py",
        "RULES = {",
        f'{rule}\nRULES = {{"too-many-threads": too_many_threads,',
    )
    changes = json.dumps({"open": {f"job-{number}": "Open." for number in range(51)}})

    results = [
        repo.handover("new", "--changes", "-", stdin=changes),
        repo.handover("status"),
        repo.handover("check"),
    ]

    assert [result.warned_by for result in (*results, repo.commit_all())] == [["too-many-threads"]] * 4


def test_a_message_rule_is_applied_by_the_hook_and_to_a_range(repo, copy):
    [rule] = recipe("Add a message rule")
    copy.edit("handover/message/rules.py", '@_rule("missing-body"', f'{rule}\n@_rule("missing-body"')
    text = message(subject="work: do it.")

    assert repo.commit(text).refused_by == ["full-stop"]
    repo.commit(text, verify=False).ok()
    assert repo.errors("HEAD^..") == ["full-stop"]


def test_an_agent_is_installed_and_booted(repo, copy):
    copy.write("handover/agents/pilot.py", *recipe("Add an agent"))

    repo.handover("install", "--agent", "pilot").ok()

    [start] = json.loads(repo.read(".pilot/hooks.json"))["hooks"]["begin"][0]["hooks"]
    assert "How to work here" in repo.paste(start["command"], stdin='{"session_id": "a"}').stdout


def test_a_forge_gets_its_job_its_verdict_and_its_links(repo, copy):
    module, job = recipe("Add a forge")
    copy.write("handover/forges/anvil.py", module)
    copy.write("hooks/ci-anvil.yml", job)
    repo.git("remote", "add", "origin", "https://anvil.example.com/a/b.git")
    before, work = repo.head, repo.work("a")
    repo.commit("wip", verify=False).ok()

    repo.handover("init", "--ci", "anvil", "--source", "https://example.com/handover.git").ok()

    assert 'HANDOVER_SOURCE: "git+https://example.com/handover.git"' in repo.read(".anvil/handover.yml")
    assert "ok   ci: .anvil/handover.yml" in repo.handover("doctor").stdout
    assert "subject-shape" in repo.errors(
        "--ci", env={"ANVIL_CI": "1", "ANVIL_BRANCH": "main", "ANVIL_BEFORE": before}
    )
    assert f"https://anvil.example.com/a/b/commit/{work}" in repo.handover("report", "-o", "-").stdout


def test_an_item_is_set_carried_cleared_and_offered_over_mcp(repo, copy):
    field, row = recipe("Add an entry item")
    copy.edit("handover/document/items.py", "    waiting: bool", f"    {field}    waiting: bool")
    copy.edit("handover/document/items.py", "KINDS = {\n", f"KINDS = {{\n{row}")
    tool = "from handover.mcp.tools import Update; print(Update(key='a', size='huge').run().items.size)"

    repo.handover("open", "a", "Open.", "--size", "large").ok()

    assert "- `a` (size large): Open." in repo.file_of(repo.hand_over()).read_text()
    assert json.loads(repo.handover("next", "--json").stdout)["ready"][0]["size"] == "large"
    assert repo.run("python", "-c", tool).ok().stdout == "huge\n"
    assert "size" not in repo.handover("update", "a", "--clear", "size").ok().stdout


def test_a_command_gets_its_help_and_its_json(repo, copy):
    copy.write("handover/cli/heads_command.py", *recipe("Add a command"))
    copy.edit("handover/cli/__init__.py", '"The rest": "', '"The rest": "heads ')
    head = repo.hand_over()

    assert repo.handover("heads").ok().stdout == f"{head}\n"
    assert json.loads(repo.handover("heads", "--json").stdout)["heads"] == [head]
    assert "Print the heads." in repo.handover("--help").stdout
