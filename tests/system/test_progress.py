"""The line of progress, on a real terminal."""

import os
import pty
import re
import shlex
import shutil
import subprocess
import termios
import time
from contextlib import suppress

import pytest

from handover.system.progress import DELAY

pytestmark = [pytest.mark.slow, pytest.mark.any_git]

PAUSE = f"sleep {DELAY + 0.8}"


def slow_git(repo, at):
    """Settings under which git is slow, the first time that it is given this word."""
    folder = repo.path.parent / "slow"
    folder.mkdir()
    (folder / "git").write_text(
        f'#!/bin/sh\ncase " $* " in *" {at} "*) mkdir "$0.slept" 2>/dev/null && {PAUSE} ;; esac\n'
        f'exec {shlex.quote(shutil.which("git"))} "$@"\n'
    )
    (folder / "git").chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def on_a_terminal(repo, command, env=None, *, columns=80, echo=True):
    """All that a shell command writes there. A question gets a yes, after some thought."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    if not echo:
        modes = termios.tcgetattr(theirs)
        modes[3] &= ~termios.ECHO
        termios.tcsetattr(theirs, termios.TCSANOW, modes)
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    process = subprocess.Popen(command, shell=True, cwd=repo.path, env=os.environ | (env or {}), **streams)
    os.close(theirs)
    written = b""
    with suppress(OSError):  # how Linux says that the other end has closed
        while chunk := os.read(ours, 9999):
            written += chunk
            if written.endswith(b"[y/N]: "):
                time.sleep(DELAY + 0.8)
                os.write(ours, b"y\n")
    os.close(ours)
    assert process.wait() == 0, written
    return written.decode()


def screen(written):
    """What is left to see."""
    rows = []
    for line in written.split("\n"):
        row = ""
        for part in line.split("\r"):
            row = part + row[len(part) :]
        rows.append(row.rstrip())
    return "\n".join(rows)


@pytest.mark.parametrize(
    ("command", "slow_at", "stage"),
    [("install", "rev-parse", "working"), ("status", "log", "reading history")],
)
def test_a_slow_command_shows_its_stage_and_wipes_it(repo, command, slow_at, stage):
    written = on_a_terminal(repo, f"handover {command}", slow_git(repo, slow_at) | {"NO_COLOR": "1"})

    assert re.search(rf"handover: {stage}\.\.\. \d+\.\d s", written)
    assert screen(written) == repo.handover(command).ok().stdout


def test_a_slow_push_shows_progress(repo, server):
    old, new = repo.head, repo.work("a")
    push = f"echo refs/heads/main {new} refs/heads/main {old} | handover-hook pre-push origin"

    written = on_a_terminal(repo, push, slow_git(repo, "rev-parse"))

    assert "handover: judging the push..." in written
    assert screen(written) == ""


def test_a_log_gets_no_progress(repo):
    assert repo.run("handover", "status", env=slow_git(repo, "log")).ok().stderr == ""


def test_the_line_fits_a_narrow_terminal(repo):
    written = on_a_terminal(repo, "handover check >/dev/null", slow_git(repo, "log"), columns=20)

    assert max(map(len, written.split("\r"))) == 19


def test_a_terminal_that_a_pager_or_a_passphrase_has_taken_is_left_alone(repo):
    assert on_a_terminal(repo, "handover check >/dev/null", slow_git(repo, "log"), echo=False) == ""


def test_nothing_is_drawn_over_an_editor(repo):
    editor = {"GIT_EDITOR": f"echo opened; {PAUSE}; echo closed; :"}

    written = on_a_terminal(repo, "handover new --edit", slow_git(repo, "log") | editor)

    assert "handover: reading history..." in written
    assert "opened\r\nclosed" in written
    assert screen(written).startswith("opened\n")


def test_nothing_is_drawn_over_a_question(notes):
    notes.add_note("me", type="user")

    written = on_a_terminal(notes, "handover note update me --shared")

    assert "[y/N]: y" in written


def test_nothing_is_drawn_while_input_is_awaited(repo):
    slow_input = f"(sleep 2; {PAUSE}; echo Done.) | handover new --notes -"

    written = on_a_terminal(repo, slow_input)

    assert not re.search(r"\.\.\. [2-9]\.\d s", written)
