"""What an agent is told of commits that git's hooks never saw, and what `doctor` says of agents."""

import json
import os
import subprocess

import pytest
from harness import message

BLANKED = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": ""}
NO_EDITOR = BLANKED | {"GIT_EDITOR": "false"}


def hook(repo, name, **event):
    stdin = json.dumps({"session_id": "s", "cwd": str(repo.path)} | event)
    return json.loads(repo.run("handover-hook", name, "--agent", "gemini", stdin=stdin).ok().stdout).get(
        "reason"
    )


@pytest.fixture
def started(repo):
    repo.configure("remind_agents: false\n")
    repo.commit("an older fault", verify=False).ok()
    repo.git("tag", "start")
    hook(repo, "session-start")
    return repo


def mend(repo, told):
    repo.paste(told.partition("stand-ins:\n")[2], env=NO_EDITOR)


def test_a_bad_commit_is_told_once_and_mended_without_an_editor(started):
    started.commit("wip $(touch y)", env=BLANKED).ok()
    started.write("staged", "x")
    started.git("add", "staged")

    told = hook(started, "turn-end")

    assert "subject-shape" in told and "older" not in told
    assert hook(started, "turn-end") is None
    mend(started, told)
    assert (started.errors("start.."), started.git("status", "--short")) == ([], "A  staged")


@pytest.mark.slow
def test_the_reminder_follows_the_mend_but_not_a_turn_that_another_hook_asked_for(repo):
    hook(repo, "session-start")
    repo.commit("wip\n\nThread: a", verify=False).ok()

    assert hook(repo, "turn-end", stop_hook_active=True) is None
    mend(repo, hook(repo, "turn-end"))
    assert "A handover is due" in hook(repo, "turn-end", stop_hook_active=True)
    assert hook(repo, "turn-end", stop_hook_active=True) is None


@pytest.mark.slow
def test_commits_below_the_tip_are_mended_together(started):
    started.commit("one\n\nThread: Two Words", verify=False).ok()
    started.write("file", "x")
    started.commit_all("two\n\nWhy.\n\nCloses-Thread: a", verify=False).ok()
    started.work("b")
    started.write("file", "edited")

    mend(started, hook(started, "turn-end"))

    assert (started.errors("start.."), started.read("file")) == ([], "edited")
    assert started.git("log", "--format=%s", "start..").split("\n") == [
        "work: do a thing",
        "work: two",
        "work: one",
    ]
    assert (set(started.states()), hook(started, "turn-end")) == ({"a", "b", "two-words"}, None)


def test_a_fault_in_the_chain_is_told_and_a_pulled_one_is_not(started):
    other = started.clone("other", install=False)
    other.commit("theirs").ok()
    started.git("pull", "-q", str(other.path), "main")
    started.write_handover(base=started.head)
    started.commit_all(message("a"), verify=False).ok()

    told = hook(started, "turn-end")

    assert "unlisted-thread" in told and "theirs" not in told
    mend(started, told)
    assert started.errors() == []


@pytest.mark.slow
def test_an_agent_that_keeps_getting_it_wrong_is_let_go(started):
    started.commit("wip", verify=False).ok()
    told = []
    for attempt in range(4):
        told.append(bool(hook(started, "turn-end", stop_hook_active=False)))
        started.commit(f"wip {attempt}", "--amend", verify=False).ok()

    assert told == [True, True, True, False]


def test_new_judges_its_own_commit_with_no_hooks(repo):
    first = repo.hand_over(open={"a": "Open."})
    repo.write_handover(follows=[first])
    repo.commit_all(verify=False).ok()
    repo.write_handover(follows=[first], closed={"a": "Closed, but that is not staged."})
    head = repo.head

    result = repo.handover("new", "--commit", env=BLANKED)

    assert (result.refused_by, repo.head) == (["commit-failed", "dropped-thread"], head)


@pytest.mark.parametrize(
    ("stdin", "answers"), [(b'{"session_id": "s"}', True), pytest.param(b"{", False, marks=pytest.mark.slow)]
)
def test_a_hook_does_not_wait_for_its_input_to_close(repo, stdin, answers):
    command = ["handover-hook", "session-start", "--agent", "claude"]
    with subprocess.Popen(command, cwd=repo.path, stdin=-1, stdout=-1, stderr=subprocess.DEVNULL) as run:
        os.write(run.stdin.fileno(), stdin)

        assert run.wait(timeout=60) == 0
        assert (b"additionalContext" in run.stdout.read()) == answers


def gates(repo, **options):
    return {gate["name"]: gate for gate in repo.json("doctor", **options)["gates"]}


@pytest.mark.slow
@pytest.mark.usefixtures("trusted_by_gemini")
def test_doctor_and_install_inside_a_shell_that_turns_hooks_off(repo):
    inside = gates(repo, env=BLANKED)
    assert [name for name, gate in inside.items() if not gate["fires"]] == ["gemini"]

    repo.paste(inside["gemini"]["fix"], env=BLANKED)

    assert not (repo.path / "pre-commit").exists()
    assert "never fired" in gates(repo, env=BLANKED)["gemini"]["detail"]
    hook(repo, "session-start")
    assert (gates(repo)["gemini"]["fires"], "last_fired" in gates(repo)["gemini"]) == (True, True)


def test_doctor_knows_that_ignored_settings_reach_nobody(repo):
    repo.write(".gitignore", ".claude/\n")
    repo.handover("install", "--agent", "claude").ok()

    repo.paste(gates(repo)["teammates"]["fix"])

    assert repo.json("doctor")["ok"]
