"""The recipes in docs/teams.md, run as they are printed."""

import re

import pytest
from harness import ROOT, Repo


def follow(repo, heading):
    section = (ROOT / "docs/teams.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    repo.paste("set -e\n" + "".join(re.findall(r"(?s)```sh\n(.*?)```", section)))


@pytest.mark.slow
def test_a_team_with_pull_requests(plain):
    server = Repo.create(plain.path.parent / "server.git", "--bare")
    plain.commit("From before").ok()
    plain.git("remote", "add", "origin", str(server.path))
    plain.git("push", "-q", "-u", "origin", "main")
    server.handover("install", "--server").ok()

    follow(plain, "A team with pull requests")

    assert server.states() == {"token-refresh": "closed", "search": "open"}
    assert server.errors("main") == []


def test_one_person(repo, server):
    follow(repo, "One person on main")

    assert server.states() == {"retry": "open"}


@pytest.mark.slow
def test_agents_in_worktrees(repo, server):
    server.handover("install", "--server").ok()

    follow(repo, "Several agents in worktrees, rebasing")

    assert server.states() == {"part-one": "open", "part-two": "open"}


@pytest.mark.slow
def test_a_squashing_team(repo, server):
    follow(repo, "A team that squashes pull requests")
    bodies = repo.git("log", "--reverse", "--format=* %B", "main..login")
    forge = server.clone("forge", install=False)
    forge.git("merge", "--squash", "origin/login")
    forge.commit(f"auth: add login (#1)\n\n{bodies}\n").ok()

    assert forge.errors("HEAD") == []
    assert forge.states() == {"login": "open"}
