"""A bad commit is refused or reported, and the mend that the model is given works in the agent's shell."""

from harness import message

from real_agents.script import Say, Seen, Shell

COMMIT = "git commit --allow-empty"
REPORT = "commits made in this session break"
MEND = Shell(Seen(r"stand-ins:\n(.*?)(?:</hook_prompt>|\n|$)"))


def reports(run):
    return [number for number, request in enumerate(run.requests) if REPORT in request.news]


def subjects(repo, start):
    return repo.git("log", "--reverse", "--format=%s", f"{start}..").splitlines()


def test_a_bad_commit_is_refused_or_else_reported_and_mended(repo, agent):
    agent.install()
    start = repo.head

    run = agent.run(
        Shell(f"{COMMIT} -m wip"),
        Shell(f"{COMMIT} -m sloppy --no-verify && {COMMIT} -m '{message()}'"),
        *agent.until_told(),
        MEND,
        Say("Mended."),
    )

    assert reports(run) == [2 + len(agent.until_told())]
    assert len(run.requests) == 4 + len(agent.until_told())
    assert repo.errors(f"{start}..HEAD") == []
    if agent.name == "gemini":
        assert subjects(repo, start) == ["work: wip", "work: sloppy", "work: do a thing"]
    else:
        assert subjects(repo, start) == ["work: sloppy", "work: do a thing"]
        assert "error[missing-thread]" in run.requests[1].news
        assert "Thread: none" in run.requests[1].news


def test_gemini_is_told_once_of_a_fault_that_it_leaves(repo, gemini):
    gemini.install()
    start = repo.head

    # After a tool call, Gemini's `stop_hook_active` no longer says that a hook asked for the turn.
    run = gemini.run(Shell(f"{COMMIT} -m wip"), Say("Committed."), Shell("true"), Say("I leave it."))

    assert reports(run) == [2]
    assert len(run.requests) == 4
    assert subjects(repo, start) == ["wip"]


def test_in_geminis_shell_doctor_is_right_and_the_last_commit_is_amended(repo, gemini):
    start = repo.head
    doctor = Shell("handover doctor; echo doctor-said-$?")

    before = gemini.run(doctor, Shell(Seen(r"(handover install .*)")))
    after = gemini.run(doctor, Shell(f"{COMMIT} -m wip"), Say("Committed."), MEND)

    assert "doctor-said-1" in before.requests[1].news
    assert "--unset" not in before.requests[1].news
    assert "doctor-said-0" in after.requests[1].news
    assert "judged as each turn ends; last fired" in after.requests[1].news
    assert reports(after) == [3]
    assert subjects(repo, start) == ["work: wip"]
    assert repo.errors(f"{start}..HEAD") == []
