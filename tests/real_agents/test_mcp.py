import pytest

from real_agents.script import Call, Say, Seen

# What each agent calls a tool of the server.
NAMES = {
    "claude": "mcp__handover__{}",
    "codex": "{}",
    "gemini": "mcp_handover_{}",
    "opencode": "handover_{}",
    "copilot": "handover-{}",
}


@pytest.mark.parametrize("name", NAMES)
def test_an_agent_hands_over_through_the_server_and_sees_a_refusals_mend(request, repo, name):
    def call(tool, **arguments):
        return Call(NAMES[name].format(tool), arguments, "mcp__handover" if name == "codex" else None)

    agent = request.getfixturevalue(name)
    repo.hand_over(open={"flaky-ci": "Fails one run in ten."})
    repo.handover("install", "--agent", name, "--mcp")

    run = agent.run(
        call("open", key="flaky-ci", text="Again."),
        call("update", key=Seen(r"handover update ([a-z-]+)"), append="Only on ARM.", priority="high"),
        call("new", title="Through the server", commit=True),
        Say("Done."),
    )

    assert "open-thread" in run.requests[1].news
    assert "Only on ARM." in repo.git("show", "HEAD")
    assert "Through the server" in run.requests[3].news
    assert repo.errors() == []


def test_codexs_server_has_the_same_private_folder_as_the_commands(notes, codex, tmp_path):
    moved = {"XDG_DATA_HOME": str(tmp_path / "data")}
    notes.handover("install", "--agent", "codex", "--mcp")
    note = {"slug": "my-editor", "type": "fact", "description": "It is ed.", "private": True}

    codex.run(Call("note_add", note, "mcp__handover"), Say("Noted."), env=moved)

    assert "It is ed." in notes.handover("note", "show", "my-editor", env=moved).ok().stdout
