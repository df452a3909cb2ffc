"""The logbook under damage, a full disk, many writers, and the commands that clean up."""

import json
import os
import resource
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import Repo

LOGBOOK = ".git/handover/logbook"


def append(repo, line):
    repo.handover("update", "job", "--append", line).ok()


def test_a_damaged_record_costs_only_itself_and_its_mend_keeps_the_rest(job):
    for line in ("One.", "Two.", "Three."):
        append(job, line)
    job.edit(LOGBOOK, '"Two."', '"Two.')

    status = job.handover("status").ok()

    assert (status.warned_by, "Two." in status.output or "typed" in status.output) == (
        ["damaged-record"],
        True,
    )
    job.paste(status.hint)
    assert (job.handover("status").warned_by, job.texts()) == ([], {"job": "Not begun.\nOne.\nThree."})


def test_a_line_that_a_crash_cut_short_does_not_take_the_next_with_it(job):
    append(job, "One.")
    job.write(LOGBOOK, job.read(LOGBOOK)[:-20])

    job.work("fresh")
    append(job, "Two.")

    assert (job.texts(), job.states()["fresh"]) == ({"job": "Not begun.\nTwo."}, "pending")


def test_a_full_disk_refuses_the_command_and_leaves_the_file_whole(job):
    append(job, "One.")
    before = job.read(LOGBOOK)
    room = len(before.encode()) + 100

    done = subprocess.run(
        ["handover", "update", "job", "--append", "Two. " * 100],
        cwd=job.path,
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )

    assert (done.returncode, b"free space" in done.stderr, job.read(LOGBOOK)) == (2, True, before)


@pytest.mark.slow
def test_many_writers_in_several_worktrees(job):
    def write(number):
        tree = Repo(job.path.with_name(f"tree-{number % 3}"))
        tree.run("handover", "open", f"typed-{number}", "Text.").ok()
        if number < 3:
            tree.work(f"named-{number}")

    for number in range(3):
        job.git("worktree", "add", "-q", f"../tree-{number}")
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(write, range(24)))
    for number in range(3):
        job.git("worktree", "remove", "--force", f"../tree-{number}")
        job.git("branch", "-D", f"tree-{number}")

    status = job.json("status")
    assert (len(status["orphaned"]), status["findings"]) == (27, [])


def test_the_cache_changes_no_answer(job, tree, throw_away):
    tree.work("stray")
    tree.handover("update", "job", "Theirs.").ok()
    append(job, "Mine.")
    throw_away()
    warm = [job.json("status"), job.json("status")]

    shutil.rmtree(job.path / ".git/handover/cache")

    assert warm == [job.json("status")] * 2


def test_the_hooks_that_record_start_no_python(job, tmp_path):
    marker = tmp_path / "started"
    job.write("../spy/sitecustomize.py", f"open({str(marker)!r}, 'w').close()")
    spied = {"PYTHONPATH": str(tmp_path / "spy")}

    job.git("hook", "run", "post-commit", env=spied)
    assert not marker.exists()
    job.run("handover-hook", "--help", env=spied)
    assert marker.exists()


def test_uninstall_keeps_the_only_copy_of_a_draft(job):
    job.file_of(job.hand_over("-m", "A title", "-m", "Some prose.", commit=False)).unlink()

    assert "logbook" in job.handover("uninstall").ok().output

    assert "Some prose." in job.json("new")["markdown"]


def test_a_purge_reaches_it(notes):
    notes.handover("open", "job", "Ask the Quagga firm.").ok()
    notes.work("job", "lexer: as Quagga wants")
    assert notes.json("search", "Quagga")["results"]

    notes.note("purge", "quagga", "--yes")

    assert "quagga" not in notes.read(LOGBOOK).lower()
    assert (notes.handover("status").warned_by, "firm" in notes.texts()["job"]) == ([], True)


def test_a_damaged_file_of_an_earlier_release_costs_only_itself(job):
    change = {"verb": "update", "key": "job", "append": "Healthy.", "time": 1800000000}
    job.write(".handover/unwritten.json", json.dumps({"format": 1, "changes": [change]}))
    job.write(".git/handover/drafts.json", '{"format": 1, "drafts": [7]}')

    job.paste(job.handover("status").hint)

    assert job.texts() == {"job": "Not begun.\nHealthy."}
