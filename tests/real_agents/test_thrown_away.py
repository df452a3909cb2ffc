"""Agents work in worktrees that are then removed, with their branches."""

from harness import Repo, message

from real_agents.script import Say, Shell


def test_the_next_boot_load_shows_what_each_found_with_no_thread_closed_or_claimed(
    repo, claude, codex, gemini
):
    repo.hand_over(open={"parser": "Not begun.", "lexer": "Not begun."})
    scripts = {
        claude: [
            "handover update parser --owner claude --append 'Tried: a lookahead of two, which loops.'",
            f"git commit -q --allow-empty -m '{message('parser')}'",
            "handover new -m 'A dead end' --commit",
        ],
        # Its sandbox can't write to `.git`, so only its hook can bring this to the logbook.
        codex: ["handover open tabs 'The lexer miscounts tabs.' --owner codex"],
        gemini: [
            "handover update lexer --owner gemini --append 'Half of the tokens are ported.'",
            "handover close lexer 'Good enough.'",
            "handover new -m 'Ported' --commit",
        ],
    }
    codex.sandbox = "workspace-write"
    repo.git("config", "user.name", "Tester")
    repo.git("config", "user.email", "tester@example.com")
    for agent in scripts:
        agent.install()
    for agent, commands in scripts.items():
        path = repo.path.with_name(agent.name)
        repo.git("worktree", "add", "-q", str(path))
        agent.repo = Repo(path)
        agent.set_up()  # so that it trusts this folder
        if agent is codex:
            codex.trust_hooks()
        agent.run(*map(Shell, commands), Say("Done."), Say("That is all."))
        agent.repo = repo
        repo.git("worktree", "remove", str(path))
        repo.git("branch", "-D", agent.name)

    [boot] = claude.run(Say("Hello.")).requests

    for finding in ("a lookahead of two", "miscounts tabs", "Half of the tokens"):
        assert finding in boot.text
    repo.hand_over()
    assert [(one["state"], one["items"]) for one in repo.json("threads", "--all")["threads"]] == [
        ("open", [])
    ] * 2
