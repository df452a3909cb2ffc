"""Private projects, whose hooks are in the user's own settings."""

import pytest

from real_agents.script import Say, Shell

pytestmark = pytest.mark.parametrize("repo", ["private"], indirect=True)


def test_a_session_hands_over_and_the_next_is_told(repo, claude):
    claude.install("--user")
    work = "echo 1 >a.py && git add a.py && git commit -qm 'Any subject'"

    claude.run(Shell(work), Shell("handover new --open 'parser=Half done.'"), Say("Done."))
    [boot] = claude.run(Say("Hello.")).requests

    assert "parser: Half done." in boot.text
    assert len(repo.json("why", "a.py")["sessions"]) == 1
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_under_the_sandbox_changes_wait_and_the_mend_lets_new_through(repo, codex):
    codex.install("--user")
    codex.sandbox, records = "workspace-write", str(repo.records.path.parent)

    run = codex.run(
        Shell("handover open tabs 'Miscounted.'"), Shell("handover new"), Say("Stuck."), Say("Yes.")
    )

    assert "exited with code 0" in run.requests[1].news
    assert f"codex --add-dir {records}" in run.requests[2].news
    assert repo.git("status", "--porcelain", "--ignored") == ""
    codex.run(Shell("handover new"), Say("Done."), options=["--add-dir", records])
    assert "Miscounted." in repo.records.git("show")
    assert repo.json("status")["unwritten"] == 0
