import os

from real_agents.script import Say, Seen


def test_an_agent_hands_over_through_the_server_and_sees_a_refusals_mend(repo, agent):
    call, name = agent.tool, agent.name
    repo.hand_over(open={"flaky-ci": "Fails one run in ten."})
    repo.handover("install", "--agent", name, "--mcp")

    run = agent.run(
        *agent.until_served(),
        call("open", key="flaky-ci", text="Again."),
        call("update", key=Seen(r"handover update ([a-z-]+)"), append="Only on ARM.", priority="high"),
        call("new", title="Through the server", commit=True),
        Say("Done."),
    )

    assert "open-thread" in run.requests[-3].news
    assert "Only on ARM." in repo.git("show", "HEAD")
    assert "Through the server" in run.requests[-1].news
    assert repo.errors() == []


def test_codexs_server_has_the_same_private_folder_as_the_commands(notes, codex, tmp_path):
    moved = {"XDG_DATA_HOME": str(tmp_path / "data")}
    notes.handover("install", "--agent", "codex", "--mcp")
    note = {"slug": "my-editor", "type": "fact", "description": "It is ed.", "private": True}

    codex.run(*codex.until_served(), codex.tool("note_add", **note), Say("Noted."), env=moved)

    assert "It is ed." in notes.handover("note", "show", "my-editor", env=moved).ok().stdout


def test_codexs_server_commits_as_the_user_and_never_in_a_read_only_sandbox(repo, codex):
    codex.install("--mcp")
    before, script = repo.head, (*codex.until_served(), codex.tool("new", commit=True), Say("Done."))

    codex.sandbox = "read-only"
    assert "sandbox is read-only" in codex.run(*script).requests[-1].news
    assert (repo.head, repo.git("status", "--short")) == (before, "")

    codex.sandbox = "workspace-write"
    codex.run(*script, env={"GIT_AUTHOR_EMAIL": "work@example.com"})
    assert repo.git("log", "--format=%ae", f"{before}..") == "work@example.com"


def test_codex_starts_for_a_teammate_without_the_tool(codex):
    codex.install("--mcp")
    folders = [one for one in os.environ["PATH"].split(os.pathsep) if not os.path.exists(f"{one}/handover")]

    assert codex.run(Say("Hello."), env={"PATH": os.pathsep.join(folders)}).unplayed == []
