"""A session's start, its reminder and its transcript, under each agent."""

import pytest
from harness import message

from real_agents.drivers.driver import PROMPT
from real_agents.script import Say, Shell, Todos

THREAD = "Fails one run in ten."
WORK = Shell(f"git commit -q --allow-empty -m '{message('flaky-ci')}' && echo made-$((6 * 7))")


@pytest.fixture(autouse=True)
def open_thread(repo):
    repo.hand_over(open={"flaky-ci": THREAD})


def reminders(run):
    return [number for number, request in enumerate(run.requests) if "A handover is due" in request.news]


def texts(repo, role):
    matches = repo.json("transcript", "search", "(?s).+", "--role", role)["matches"]
    return [match["text"].strip() for match in matches]


def archived(repo):
    return [session["agent"] for session in repo.json("transcript", "list")["sessions"]]


def test_a_session_is_booted_reminded_once_and_archived_and_leaves_its_todos(repo, agent):
    agent.install()
    todos = Todos({"Read the grammar": "completed", "Mend the lexer": "in_progress"})

    first = agent.run(WORK, *agent.until_told(), todos, Say("Later."))

    assert first.requests[0].text.count(THREAD) == 1
    assert reminders(first) == [1 + len(agent.until_told())]
    assert archived(repo) == [agent.name]
    assert texts(repo, "person") == [PROMPT]
    assert texts(repo, "agent") == [*(reply.text for reply in agent.until_told()), "Later."]
    assert sum("git commit" in text for text in texts(repo, "tool-call")) == 1
    assert any("made-42" in text for text in texts(repo, "tool-result"))

    second = agent.run(WORK, Say("Committed again."), prompt="Now the lexer.", options=agent.resume)

    assert (len(second.requests), reminders(second)) == (2, [])
    assert archived(repo) == [agent.name]
    assert texts(repo, "person") == [PROMPT, "Now the lexer."]

    [boot] = agent.run(Say("Hello."), prompt="What is left?").requests

    assert "| Mend the lexer" in boot.text
    assert "Read the grammar" not in boot.text


def test_a_session_that_ends_before_its_transcript_is_written_is_saved_by_the_next(repo, copilot):
    copilot.install()
    copilot.pause = 0
    copilot.run(Say("Quick."))

    copilot.run(Say("Hello."))

    assert "Quick." in texts(repo, "agent")


@pytest.mark.parametrize("installed", [["claude"], ["claude", "copilot"]], ids="+".join)
def test_copilot_does_each_thing_once_with_claude_codes_hooks(repo, copilot, installed):
    for name in installed:
        repo.handover("install", "--agent", name).ok()
    repo.commit_all().ok()

    run = copilot.run(WORK, Say("Committed."), Shell("true"), Say("Later."))

    assert run.requests[0].text.count(THREAD) == 1
    assert reminders(run) == [2]
    assert run.requests[-1].text.count("A handover is due") == 1
    assert archived(repo) == ["copilot"]
    assert texts(repo, "person") == [PROMPT]
