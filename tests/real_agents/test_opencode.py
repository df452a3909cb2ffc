"""What the two versions of opencode do unlike other agents, and unlike each other."""

import pytest

from real_agents.drivers.driver import PROMPT
from real_agents.script import Say, Shell


def shown(repo):
    [session] = repo.json("transcript", "list")["sessions"]
    messages = repo.json("transcript", "show", session["id"])["messages"]
    return [(message["role"], message["text"].strip()) for message in messages]


@pytest.mark.parametrize("version", ["opencode", "opencode2"])
def test_a_subagents_work_belongs_to_the_session_in_any_database(repo, version, request):
    agent = request.getfixturevalue(version)
    agent.install()
    whose = "from handover.agents.shared import sessions; print(sessions.current(str()))"
    script = (agent.delegate("Look."), Shell(f"python -c '{whose}'"), Say("Looked."), Say("Done."))

    run = agent.run(*script, env={"OPENCODE_DB": "other.db"})

    [session] = repo.json("transcript", "list")["sessions"]
    assert ["How to work here" in one.text for one in run.requests] == [True, False, False, True]
    assert {("agent", "Looked."), ("tool-result", session["id"])} <= set(shown(repo))
    assert agent.transcripts() == []


def test_a_session_of_version_1_goes_on_in_version_2(repo, opencode, opencode2):
    opencode.install()
    opencode.run(Say("Begun."))
    [session] = repo.json("transcript", "list")["sessions"]

    opencode2.run(Say("Ended."), prompt="Go on.", options=["--session", session["id"]])

    assert shown(repo) == [("person", PROMPT), ("agent", "Begun."), ("person", "Go on."), ("agent", "Ended.")]


def test_the_service_boots_reminds_after_a_script_and_saves_each_turn(repo, opencode2):
    repo.hand_over(open={"flaky-ci": "Fails one run in ten."})
    opencode2.install("--mcp")
    saved = "until handover transcript search Later --role agent | grep -q Later; do sleep 0.2; done"
    command = ["sh", "-c", f'"$0" run --title Test Begin && {saved}', opencode2.program]
    update = opencode2.tool("update", key="flaky-ci", append="More.")

    run = opencode2.offline(command, None, [*opencode2.until_served(), update, Say("Later.")])

    assert "Fails one run in ten." in run.requests[0].text
    assert "A handover is due" in run.requests[-1].news
