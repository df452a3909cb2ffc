"""Sessions that start in a subfolder, move to a worktree or a submodule, or compact their context."""

import json

import pytest
from harness import Repo

from real_agents.script import Call, Say, Shell

THREAD = "Fails one run in ten."


@pytest.fixture(autouse=True)
def open_thread(repo):
    repo.write("src/parser.py", "")
    repo.commit_all().ok()
    repo.hand_over(open={"flaky-ci": THREAD})


def start_in(agent, folder):
    agent.repo = Repo(agent.repo.path / folder)


def test_claude_starts_in_a_subfolder_enters_a_worktree_and_hands_over_there(repo, claude):
    claude.install("--user", "--mcp")
    main = repo.head
    start_in(claude, "src")

    run = claude.run(
        Call("EnterWorktree", {"name": "side"}),
        claude.tool("update", key="flaky-ci", append="Only on ARM.", owner="", due=None),
        claude.tool("new", title="From the worktree", commit=True),
        Say("Done."),
        options=["--allowedTools", "EnterWorktree"],
    )

    assert THREAD in run.requests[0].text
    assert ('"branch":"worktree-side"' in run.requests[3].news.replace(" ", ""), run.unplayed) == (True, [])
    assert "Only on ARM." in repo.git("show", "worktree-side")
    assert (
        repo.head,
        repo.git("status", "--short", "--", ":!.claude"),
        repo.json("status")["unwritten"],
    ) == (main, "", 0)


@pytest.mark.parametrize("folder", ["src", ""], ids=["subfolder", "top"])
def test_with_the_users_hooks_and_the_projects_each_thing_happens_once(repo, agent, folder):
    agent.install()
    agent.install("--user")
    start_in(agent, folder)

    run = agent.run(Shell("handover update flaky-ci --append More."), *agent.until_told(), Say("Later."))

    assert run.requests[0].text.count(THREAD) == 1
    assert sum("A handover is due" in request.news for request in run.requests) == 1
    assert [session["agent"] for session in repo.json("transcript", "list")["sessions"]] == [agent.name]


def test_the_users_server_finds_the_work_tree_among_several_or_asks(repo, agent, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    agent.install("--user", "--mcp")
    start_in(agent, "src")
    change = {"key": "flaky-ci", "append": "Only on ARM."}

    run = agent.run(*agent.until_served(), agent.tool("update", **change), agent.tool("next"), Say("Done."))

    # Copilot CLI tells a server nothing of where it is.
    asks = agent.name == "copilot"
    assert ("call it again with `directory`" in run.requests[-1].text) == asks
    assert repo.json("status")["unwritten"] == (not asks)


def test_a_session_whose_shell_enters_a_submodule_stays_with_its_project(repo, claude):
    inner = Repo.create(repo.path / "vendor").adopt()
    claude.install("--user")

    run = claude.run(Shell("handover update flaky-ci --append More."), Shell("cd vendor"), Say("Done."))

    assert "A handover is due" in run.requests[-1].news
    assert [len(one.json("transcript", "list")["sessions"]) for one in (repo, inner)] == [1, 0]


def test_a_resumed_session_has_the_boot_load_once(agent):
    agent.install()
    agent.run(Say("Done."))

    [request] = agent.run(Say("Hello."), prompt="What is left?", options=agent.resume).requests

    assert request.text.count(THREAD) == 1


def test_the_boot_load_comes_back_once_after_compaction(repo, agent):
    agent.install()
    agent.compact()

    [request] = agent.run(Say("Hello."), prompt="What is left?", options=agent.resume).requests

    assert (
        "Side work." in request.text or "The script has run out." in request.text,
        request.text.count(THREAD),
    ) == (True, 1)


def test_claude_is_shown_a_large_load_and_a_large_result_whole(repo, claude):
    repo.configure("boot: {max_chars: 50000}\n")
    changes = {"open": {f"job-{number}": "Some words. " * 30 for number in range(300)}}
    repo.handover("new", "--changes", "-", "--commit", stdin=json.dumps(changes)).ok()
    claude.install("--mcp")

    run = claude.run(claude.tool("next"), Say("Done."))

    assert "handover new -m TITLE" in run.requests[0].text
    assert "of the 301 `ready`" in run.requests[1].news
