"""What differs between systems. None of these needs git for Windows, so they run under Wine too."""

import os
import shutil
import subprocess
import sys
import threading

import pytest
from harness import Repo, need
from hypothesis import given
from hypothesis import strategies as st

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.system import disk, portable

pytestmark = pytest.mark.any_git

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

ORDINARY = [
    "Fails one run in ten.",
    "it's",
    "key=a & b | c > d",
    "@a,b",
    "a,b=c d",
    r"C:\Users\Jo B",
    "(x);#y",
    "é \u2018x\u2019",
]
AWKWARD = ["$HOME", "`x`", 'say "hi"', "%PATH% x", "a\\", r"\\server", "no!", "", "two\nlines", "“x”"]
COUNT = """
import time
from handover.system import disk
from handover.system import locks
for _ in range(10):
    with locks.locked("."):
        count = int(disk.read_file("count"))
        time.sleep(0.01)
        disk.write_file("count", b"%d" % (count + 1))
"""
ECHO = "import sys; print(ascii(sys.argv[1:]))"


@pytest.fixture
def folder(tmp_path):
    return Repo(tmp_path)


@pytest.fixture
def ignoring_case(folder):
    folder.write("docs/Handovers/old.txt", "")
    if not (folder.path / "DOCS").exists():
        pytest.skip("needs a file system that ignores case")
    return folder


@given(st.binary())
def test_any_bytes_from_git_are_read_and_go_back_as_they_came(data):
    assert portable.encoded(portable.decoded(data)) == data


@pytest.mark.parametrize(
    ("path", "within"), [("a/b.md", "a/b.md"), (".", "."), ("..a", "..a"), ("..", None), ("../b", None)]
)
def test_a_path_is_named_as_git_names_it(tmp_path, path, within):
    assert portable.path_within(str(tmp_path), str(tmp_path / path)) == within


@on_windows
@pytest.mark.parametrize("path", [r"Q:\a\b.md", r"\\?\Q:\b.md"])
def test_another_drive_is_outside(path):
    assert portable.path_within(r"C:\project", path) is None
    assert portable.path_from(r"C:\project", path) == path.replace("\\", "/")


@pytest.mark.parametrize("program", ["handover", "handover-hook"])
def test_output_into_a_pipe_is_utf8_with_plain_newlines(folder, program):
    said = folder.run(program, "été-日本", env={"PYTHONIOENCODING": "cp1252"}).stderr

    assert "`été-日本`" in said
    assert "\r" not in said


def test_a_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        done = subprocess.run(["handover", "--help"], stdout=pipe, stderr=subprocess.PIPE)

    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("act", [portable.remove, lambda path: portable.replace(path, f"{path}.new")])
def test_a_file_that_is_open_for_a_moment_is_waited_for(folder, act):
    path = folder.write("a.md", "old")
    threading.Timer(0.1, path.open().close).start()

    act(path)

    assert not path.exists()


@on_windows
def test_a_file_that_stays_open_is_kept_and_the_cause_named(folder, monkeypatch):
    monkeypatch.setattr(portable, "PATIENCE", 0.1)
    old, new = folder.write("a.md", "old"), folder.write("b.md", "new")

    with old.open(), pytest.raises(PermissionError, match="another program has it open"):
        portable.replace(new, old)
    assert folder.read("a.md") == "old"


def test_a_folder_is_found_under_the_spelling_that_git_sees(ignoring_case):
    assert portable.as_spelt(str(ignoring_case.path), "Docs/handovers/new") == "docs/Handovers/new"


def test_init_takes_a_folder_as_it_is_spelt(ignoring_case):
    repo = Repo.create(ignoring_case.path / "repo")
    (repo.path / "Handovers").mkdir()

    repo.adopt().hand_over(open={"a": "Open."})

    assert repo.states() == {"a": "open"}


@pytest.fixture
def hint_on_windows(monkeypatch, folder):
    monkeypatch.setattr(shell, "prefers_double_quotes", True)
    folder.write("echo.py", ECHO)
    return lambda words: shell.command("python", "echo.py", *words)


def test_a_hint_for_windows_is_right_in_git_bash(folder, hint_on_windows):
    assert folder.paste(hint_on_windows(ORDINARY + AWKWARD)).stdout.strip() == ascii(ORDINARY + AWKWARD)


def test_a_hint_for_windows_has_the_only_quotes_that_cmd_knows(hint_on_windows):
    assert hint_on_windows(["--close", "a=It's done", "-x"]).endswith(""" --close a="It's done" -x""")


@on_windows
def test_a_hint_with_ordinary_text_is_right_in_cmd(folder, hint_on_windows, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)

    done = subprocess.run(hint_on_windows(ORDINARY), shell=True, cwd=folder.path, capture_output=True)

    assert done.stdout.decode().strip() == ascii(ORDINARY)


@pytest.mark.slow
def test_a_hint_for_windows_is_right_in_powershell(folder, hint_on_windows):
    pwsh = need(shutil.which("pwsh"), "PowerShell 7")
    folder.write("hint.ps1", hint_on_windows([*ORDINARY, *AWKWARD]))
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}

    said = folder.run(pwsh, "-NoProfile", "-File", "hint.ps1", env=quiet).ok().stdout

    assert said.strip() == ascii([*ORDINARY, *AWKWARD])


def test_a_folder_is_not_read_as_a_file(tmp_path):
    assert disk.read_if_there(str(tmp_path)) is None
    with pytest.raises(IsADirectoryError):
        disk.read_file(str(tmp_path))


def test_a_file_is_written_while_a_reader_has_it_open(folder):
    path = folder.write("a.md", "old")
    threading.Timer(0.1, path.open().close).start()

    disk.write_file(str(path), b"new")

    assert [(file.name, file.read_bytes()) for file in folder.path.iterdir()] == [("a.md", b"new")]


def test_a_folder_under_another_spelling_is_refused(ignoring_case):
    assert disk.inside(str(ignoring_case.path), "docs/Handovers")
    with pytest.raises(CannotJudge, match="is spelt `docs/Handovers`"):
        disk.inside(str(ignoring_case.path), "docs/handovers")


def test_writers_take_turns(folder):
    folder.write("count", "0")
    writers = [subprocess.Popen([sys.executable, "-c", COUNT], cwd=folder.path) for _ in range(3)]

    assert [writer.wait() for writer in writers] == [0] * 3
    assert folder.read("count") == "30"
