from real_agents.drivers.driver import PROMPT
from real_agents.script import Say, Seen, Shell, Todos


def test_an_agent_plays_the_script_with_none_of_our_variables(agent, monkeypatch):
    monkeypatch.setenv("OURS", "leaked")

    run = agent.run(
        Shell("echo next: touch made-$((6 * 7))"),
        Shell(Seen(r"next: (touch made-\d+)")),
        Todos({"Read the grammar": "completed", "Mend the lexer": "pending"}),
        Shell("echo ours-$(printenv OURS)-end"),
        Say("All done."),
    )

    assert PROMPT in run.requests[0].news
    assert (agent.repo.path / "made-42").exists()
    assert agent.todos({}).name in run.requests[0].tools
    assert "ours--end" in run.requests[4].news
    assert (len(run.requests), run.unplayed) == (5, [])
    assert len(agent.transcripts()) == 1
