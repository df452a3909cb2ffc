"""A killed note command, or a full disk, leaves the old state or the new one."""

import os
import re
import resource
import shutil
import signal
import subprocess
import sys

import pytest
from encryption import SECRET, encrypt, make_key, traces
from harness import slow

pytestmark = pytest.mark.any_git

# Runs the real command in a fork for each line that it is given, and kills it at that many writes.
KILLER = """
import os, signal, sys
import handover.cli, handover.notes.notebook, handover.operations.notes.upkeep
sys.dont_write_bytecode = True
def audit(event, arguments):
    global left
    creates = event == "open" and arguments[1] in ("x", "w")
    if creates or event in ("os.rename", "os.mkdir", "os.chmod", "os.remove", "os.rmdir"):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
for line in sys.stdin:
    if not (child := os.fork()):
        left = int(line)
        os.dup2(2, 1)
        sys.addaudithook(audit)
        handover.cli.main()
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""
OTHER = {"GIT_AUTHOR_EMAIL": "other@example.com"}


def killed_runs(repo, home, words):
    """Yields after each kill that leaves other files than the last. Every run starts from the same."""
    folders = [repo.path / "memory", home / ".local"]
    kept = {folder: repo.path.parent / f"kept-{folder.name}" for folder in folders if folder.exists()}
    for folder, copy in kept.items():
        shutil.copytree(folder, copy)
    config = repo.read(".handover.yaml")
    last = None
    command = [sys.executable, "-c", KILLER, "note", *words]
    with subprocess.Popen(command, cwd=repo.path, stdin=-1, stdout=-1, text=True) as killer:
        for step in range(200):
            print(step, file=killer.stdin, flush=True)
            if (code := int(killer.stdout.readline())) != -signal.SIGKILL:
                break
            if (left := what_is_left(folders)) != last:
                yield
            last = left
            repo.write(".handover.yaml", config)
            for folder in folders:
                shutil.rmtree(folder, ignore_errors=True)
                if folder in kept:
                    shutil.copytree(kept[folder], folder)
    assert code == 0


def what_is_left(folders):
    """Without the half-removed stage of a write that is complete, or the half-filled one before its plan."""
    paths = {path for folder in folders for path in folder.rglob("*") if path.is_file()}
    staged = {path for path in paths if ".handover-write" in path.parts}
    has_plan = any(path.name == "plan.json" for path in staged)
    return paths - staged, staged if has_plan else bool(staged)


def state(repo, home):
    """Every file of both stores, without the times in it."""
    paths = [
        repo.path / ".handover.yaml",
        *repo.path.glob("memory/**/*"),
        *home.glob(".local/**/memory/**/*"),
    ]
    return {
        str(path): re.sub(rb"T\d\d:\d\d:\d\d", b"", path.read_bytes())
        for path in paths
        if path.is_file() and ".git" not in path.parts
    }


def half_way(repo, home, *words):
    """Leaves the command killed between its first file and the log."""
    before = state(repo, home)
    next(None for _ in killed_runs(repo, home, words) if state(repo, home) != before)


@pytest.fixture
def stocked(notes):
    notes.write("memory/fact_acme.md", "About Acme\n")
    notes.add_note("port", "Ask Acme")
    notes.add_note("mine", "I like Acme", "--private")
    notes.note("update", "port", "-m", "Claimed", env=OTHER)
    notes.write("memory/fact_cold.md", "---\nupdated: 2020-01-01\n---\nCold.\n")
    notes.write("memory/journal/2020-01-06.md", "- Long ago\n")
    notes.commit_all(verify=False).ok()
    return notes


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "add new --type fact -m New",
        "add new --type user -m New",
        "update acme -m Changed",
        "update mine --shared --yes",
        "confirm port",
        "reject port",
        "journal Today",
        "merge cold --into acme",
        "archive",
        "purge acme --yes",
        "index",
    ],
)
def test_killed_at_each_write(stocked, sealed, command):
    old, outcomes = state(stocked, sealed), []

    for _ in killed_runs(stocked, sealed, command.split()):
        untracked = stocked.git("ls-files", "--others", "--exclude-standard").split()
        assert all(path.endswith(".md") for path in untracked)
        if state(stocked, sealed) != old:
            assert stocked.errors() == []
            stocked.note("list")
        outcomes.append(state(stocked, sealed))

    new = state(stocked, sealed)
    assert outcomes[0] == old != new == outcomes[-1]
    assert all(outcome in (old, new) for outcome in outcomes)
    assert not [*stocked.path.glob("memory/.handover*"), *sealed.rglob(".handover*")]


@pytest.mark.slow
def test_a_killed_init_leaves_notes_off_or_on_with_their_log(repo, sealed):
    for _ in killed_runs(repo, sealed, ["init"]):
        assert not any(".handover" in path for path in repo.git("ls-files", "--others").split())
        repo.note("init")
        assert repo.read("memory/log.md").count("turn notes on") == 1


@pytest.mark.slow
@pytest.mark.parametrize("command", ["--encrypt --identity ../new", "--decrypt", "a new key"])
def test_a_killed_conversion_loses_nothing(notes, sealed, command):
    notes.add_note(SECRET, type="user")
    old, _ = make_key(notes), make_key(notes, "new")
    if "--encrypt" not in command:
        encrypt(notes, old).ok()
    words = command.replace("a new key", "--encrypt --identity ../new").split()

    for _ in killed_runs(notes, sealed, ["init", *words]):
        listing = notes.json("note", "list")
        assert ([note["slug"] for note in listing["notes"]], listing["findings"]) == ([SECRET], [])
        assert bool(traces(sealed)) != bool(list(sealed.rglob("*.age")))


@pytest.mark.slow
def test_a_rerun_makes_no_second_copy(stocked, sealed):
    half_way(stocked, sealed, "archive")

    stocked.note("archive")

    assert len(list(stocked.path.glob("memory/**/fact_cold*"))) == 1
    assert stocked.read("memory/log.md").count("archive fact_cold.md") == 1


@pytest.mark.slow
def test_what_is_edited_after_a_kill_is_kept_and_the_log_still_gets_its_line(stocked, sealed):
    half_way(stocked, sealed, "archive", "cold")
    stocked.edit("memory/fact_cold.md", "Cold.", "Edited since.")
    stocked.write("memory/log.md", stocked.read("memory/log.md") + "- A teammate's line\n")

    stocked.note("list")

    assert "Edited since." in stocked.read("memory/fact_cold.md")
    assert re.search(r"teammate's line\n.*archive fact_cold.md", stocked.read("memory/log.md"))


@pytest.mark.slow
def test_a_note_stays_if_its_copy_was_cleaned_away_after_a_kill(stocked, sealed):
    half_way(stocked, sealed, "archive", "cold")
    shutil.rmtree(stocked.path / "memory/archive")

    assert "cold" in stocked.slugs()


def test_a_full_disk_changes_nothing(notes, sealed):
    notes.write("memory/log.md", "- A long log\n" * 200)
    before = state(notes, sealed)

    done = subprocess.run(
        ["handover", "note", "add", "a", "--type", "fact", "-m", "Short"],
        cwd=notes.path,
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )

    assert (done.returncode, b"memory/log.md" in done.stderr) == (2, True)
    assert state(notes, sealed) == before
    assert not list(notes.path.glob("memory/.handover*"))


# Runs a whole `archive` just as the real command opens its first note.
OVERTAKEN = """
import subprocess, sys
waiting = True
def audit(event, arguments):
    global waiting
    if waiting and event == "open" and str(arguments[0]).endswith("fact_acme.md"):
        waiting = False
        subprocess.run(["handover", "note", "archive"], check=True, capture_output=True)
sys.addaudithook(audit)
from handover.cli import main
main()
"""


@pytest.mark.parametrize("command", ["list --all", *slow("search cold --all")])
def test_a_reader_that_an_archive_overtakes_sees_every_note(stocked, command):
    said = stocked.run(sys.executable, "-c", OVERTAKEN, "note", *command.split(), "--json").ok().stdout

    assert re.findall(r"memory/(\w*)[\w/-]*fact_cold.md", said) == ["archive"]
