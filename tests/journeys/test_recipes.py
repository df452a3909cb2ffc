"""The recipes for teams, run as they are printed."""

import re

import pytest
from harness import ROOT, Repo


def follow(repo, heading, page="guide/teams.md"):
    section = (ROOT / "docs" / page).read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    repo.paste("set -e\n" + "".join(re.findall(r"(?s)```sh\n(.*?)```", section)))


def land(repo, *branches):
    """As the merge button would."""
    repo.git("fetch", "-q")
    for branch in branches:
        repo.git("merge", "--no-ff", "--no-edit", f"origin/{branch}")
        repo.git("push", "-q")


@pytest.mark.slow
def test_a_team_with_pull_requests(plain):
    server = Repo.create(plain.path.parent / "server.git", "--bare")
    plain.commit("From before").ok()
    plain.git("remote", "add", "origin", str(server.path))
    plain.git("push", "-q", "-u", "origin", "main")
    server.handover("install", "--server").ok()

    follow(plain, "Set up the repository")
    mate = server.clone("mate", install=False)
    follow(mate, "Set up each clone")
    follow(mate, "Work on a branch")
    land(plain, "search", "token-refresh")
    follow(mate, "Catch up after merging")
    land(plain, "next-job")
    follow(mate, "Share the work")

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
    follow(repo, "A team that squashes pull requests", "reference/ci.md")
    bodies = repo.git("log", "--reverse", "--format=* %B", "main..login")
    forge = server.clone("forge", install=False)
    forge.git("merge", "--squash", "origin/login")
    forge.commit(f"auth: add login (#1)\n\n{bodies}\n").ok()

    assert forge.errors("HEAD") == []
    assert forge.states() == {"login": "open"}
