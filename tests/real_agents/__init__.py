"""Real coding agents, run offline against a model that plays a script. `make test-agents` runs these tests.

A test asks for the `agent` fixture, which gives each of the drivers in turn, or for one by its name:

    def test_something(repo, claude):
        repo.handover("install", "--agent", "claude").ok()

        run = claude.run(
            Shell("git commit --allow-empty -m wip"),   # the agent's own shell tool
            Shell(Seen(r"hint: (.*)")),                 # a command copied from what the model was last told
            Todos({"Fix the parser": "pending"}),       # the agent's own todo tool
            Call("mcp__tiny__ping", {}),                # any tool, by the name that this agent gives it
            Say("Done."),                               # ends the turn
            Say("Noted."),                              # played if a hook asks for one more turn
        )

        assert "flaky-ci" in run.requests[0].text       # all the text of the first request
        assert "error[" in run.requests[1].news         # what was added after the model's first reply
        assert run.unplayed == [Say("Noted.")]
        [transcript] = claude.transcripts()             # the agent's own files, in the scratch home

Reply n answers `run.requests[n]`, so its result is in `run.requests[n + 1].news`. A script that has run out
answers with a text. `request.tools` names the tools on offer, and `request.body` is the JSON as it was sent.
`run` also takes `prompt`, more `options` for the agent, more variables in `env`, and `subagent`, a script for
a Codex subagent.

The agent shares the test's scratch home, so `repo.handover(...)` sees the same private folder. It has none
of our environment, and it runs with the model in a network namespace that has only loopback.
"""
