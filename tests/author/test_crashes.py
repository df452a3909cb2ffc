"""A killed `new`, or a full disk, leaves the old state or the new one."""

import os
import resource
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.usefixtures("quick_setup")

# Dies at the Nth thing that the real command does to the disk, once it holds the lock.
DIE_AT = """
import os, signal, sys
left, locked = int(sys.argv.pop(1)), False
def audit(event, arguments):
    global left, locked
    locked = locked or event == "fcntl.flock"
    creates = event == "open" and arguments[1] in ("x", "w")
    if locked and (creates or event in ("os.rename", "os.mkdir", "os.chmod", "os.remove")):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.dont_write_bytecode = True
sys.addaudithook(audit)
from handover.cli import main
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("with_draft", [True, False])
def test_killed_at_each_step(repo, with_draft):
    repo.hand_over(open={"a": "Old."}, commit=not with_draft)
    outcomes = []
    for step in range(50):
        result = repo.run(sys.executable, "-c", DIE_AT, str(step), "new", "--open", "a=New.")
        assert repo.errors() == []
        assert [path for path in repo.git("ls-files", "--others").split() if not path.endswith(".md")] == []
        outcomes.append(repo.texts()["a"])
        if result.code != -signal.SIGKILL:
            break

    assert (outcomes[0], outcomes[-1], result.code) == ("Old.", "New.", 0)


def test_a_new_that_is_killed_at_any_step_loses_and_repeats_no_unwritten_change(repo):
    repo.hand_over(open={"a": "Old.", "b": "Old."})
    repo.handover("update", "a", "--append", "Once.").ok()
    repo.handover("update", "b", "--append", "Last.", "--owner", "kim").ok()
    repo.handover("close", "b", "Done.").ok()
    for step in range(50):
        copy = repo.copy(repo.path.parent / f"killed-{step}")
        result = copy.run(sys.executable, "-c", DIE_AT, str(step), "new")

        written = copy.json("new")["markdown"]

        assert "- `a`: Old.\n  Once.\n\n" in written, step
        assert written.endswith(", owner kim): Done.\n  - Was: Old.\n    Last.\n"), step
        if result.code != -signal.SIGKILL:
            break
    assert (step > 3, result.code) == (True, 0)


def test_a_write_that_runs_out_of_room_keeps_the_draft(repo):
    before = repo.file_of(repo.hand_over(open={"a": "Old."}, commit=False)).read_bytes()

    done = subprocess.run(
        ["handover", "new", "--open", "a=" + "New. " * 1000],
        cwd=repo.path,
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )

    assert (done.returncode, b"free space" in done.stderr) == (2, True)
    assert [path.read_bytes() for path in repo.path.glob("handovers/*/*")] == [before]
    assert not list(repo.path.rglob("*.tmp"))
