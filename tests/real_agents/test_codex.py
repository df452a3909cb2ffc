"""What only Codex has: hooks that need trust, a sandbox, and subagents with files of their own."""

from real_agents.drivers.driver import PROMPT
from real_agents.script import Call, Say, Seen, Shell

THREAD = "Fails one run in ten."


def test_doctor_agrees_with_codex_on_whether_the_hooks_run(repo, codex):
    def verdicts():
        booted = THREAD in codex.run().requests[0].text
        [gate] = [gate for gate in repo.json("doctor")["gates"] if gate["name"] == "codex"]
        return booted, gate["fires"], "last_fired" in gate

    repo.hand_over(open={"flaky-ci": THREAD})
    repo.handover("install", "--agent", "codex")
    assert verdicts() == (False, False, False)

    codex.trust_hooks()
    assert verdicts() == (True, True, True)

    repo.edit(".codex/hooks.json", '"timeout": 30', '"timeout": 31')
    assert verdicts() == (False, False, True)


def test_the_sandbox_is_named_and_the_mend_opens_it(notes, codex):
    repo = notes
    codex.install()
    codex.sandbox = "workspace-write"
    start = repo.head
    blocked = [
        Shell("handover new -m Sandboxed --commit"),
        Shell("handover note add my-editor --type fact -m 'It is ed.' --private"),
        Shell("handover transcript save"),
    ]

    run = codex.run(
        Shell(f"handover open flaky-ci '{THREAD}'"), Shell("handover new"), *blocked, Say("Stuck.")
    )

    opened, written, *refusals = (request.news for request in run.requests[1:6])
    assert "exited with code 0" in opened and "exited with code 0" in written
    [draft] = repo.path.glob("handovers/*/*.md")
    assert THREAD in draft.read_text()
    assert repo.head == start
    assert f"written to {draft.relative_to(repo.path)}, but not committed" in refusals[0]
    assert all("nothing was saved" in refusal for refusal in refusals[1:])
    assert all("Codex's sandbox" in refusal for refusal in refusals)

    mends = [word for refusal in refusals for word in refusal.partition("as: codex ")[2].split()[:2]]
    run = codex.run(*blocked, options=mends)

    assert all("exited with code 0" in request.news for request in run.requests[1:4])
    assert repo.git("ls-tree", "-r", "--name-only", "HEAD", "handovers").count(".md") == 1
    assert repo.slugs() == ["my-editor"]
    assert len(repo.json("transcript", "list")["sessions"]) == 2


def test_a_subagent_is_part_of_its_parents_session(repo, codex):
    codex.install()

    run = codex.run(
        Call("spawn_agent", {"message": "Write a handover."}, "multi_agent_v1"),
        Call("wait_agent", {"targets": [Seen(r'"agent_id":"([^"]+)')]}, "multi_agent_v1"),
        Say("Done."),
        subagent=[Shell("handover new -m Delegated --commit"), Say("It is written.")],
    )

    assert (len(run.subagent_requests), len(codex.transcripts())) == (2, 2)
    [session] = repo.json("transcript", "list")["sessions"]
    assert f"session: {session['id']}" in repo.git("show", "HEAD")
    messages = repo.json("transcript", "show", session["id"])["messages"]
    assert [message["text"] for message in messages if message["role"] == "person"] == [PROMPT]
    assert any(message["by_subagent"] and "-m Delegated" in message["text"] for message in messages)
