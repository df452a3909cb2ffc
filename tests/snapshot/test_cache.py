"""The cache may skip work, and never changes a verdict."""

import json
import shutil
import subprocess
import sys

import pytest
from harness import Repo, handover_text, message, slow
from history import generate
from model.views import assert_the_cache_changes_nothing, cache_short_histories

from handover.snapshot import recent_history


@pytest.fixture
def long(tmp_path):
    """Long enough to be cached, with a dropped thread and a pending one."""
    repo = Repo(tmp_path / "long")
    repo.key = generate(repo.path, 300)
    repo.commit(message("never-listed")).ok()
    repo.write_handover(follows=repo.json("status")["heads"], base="f" * 40)
    repo.commit_all().ok()
    shutil.rmtree(repo.path / ".git/handover")
    return repo


def views(repo):
    return assert_the_cache_changes_nothing(
        repo, ("check", "HEAD"), ("status",), ("threads", "--all"), ("thread", repo.key)
    )


def cache_files(repo):
    return list(repo.path.glob(".git/handover/cache/checkpoint-*"))


def damage(change):
    def apply(repo):
        for path in (repo.path / ".git/handover/cache").iterdir():
            path.write_bytes(change(path.read_bytes()))

    return apply


def rewrite_old_history(repo):
    repo.git("reset", "-q", "--hard", "HEAD~100")
    repo.work("after-the-rewrite")
    repo.paste("git reflog expire --expire=now --all && git gc -q --prune=now")


def merge_an_old_fork(repo):
    repo.switch("-c", "old", "HEAD~150")
    repo.work("from-the-fork")
    repo.hand_over()
    repo.switch("main")
    repo.git("merge", "--no-edit", "old")


def lose_the_ranks(repo):
    [ranks] = repo.path.glob(".git/handover/cache/ranks-*")
    ranks.unlink()
    merge_an_old_fork(repo)


def erase_an_old_handover(repo):
    sorted(repo.path.glob("handovers/*/*.md"))[2].unlink()


def move_since(repo):
    repo.write(".handover.yaml", f"since: {repo.git('rev-parse', 'HEAD~1')}\n")


@pytest.mark.parametrize(
    "event",
    [
        lambda repo: repo.work("one-more"),
        damage(lambda data: data[: len(data) // 2]),
        *slow(
            damage(lambda data: data.replace(b"retry", b"wrong")),
            damage(lambda data: b"9" + data),
            lose_the_ranks,
            rewrite_old_history,
            merge_an_old_fork,
            erase_an_old_handover,
            move_since,
        ),
    ],
    ids=[
        "stale",
        "cut",
        "corrupt",
        "another version",
        "no ranks",
        "rewritten",
        "old fork",
        "erased",
        "since",
    ],
)
def test_the_same_answers(long, event):
    long.json("status")
    assert cache_files(long)

    event(long)

    assert views(long) == views(long)


def pass_time(repo, commits=250):
    branch = repo.git("symbolic-ref", "HEAD")
    entry = f"commit {branch}\ncommitter T <t@example.com> now\ndata <<END\n{message()}END\n"
    repo.git(
        "fast-import",
        "--quiet",
        "--date-format=now",
        stdin=f"{entry}from {repo.head}\n" + entry * (commits - 1),
    )


@pytest.mark.slow
def test_a_request_from_an_old_fork_is_weighed_against_the_work_behind_the_checkpoint(repo):
    repo.hand_over(open={"a": "Open."})
    repo.git("branch", "fork")
    repo.work("a", env={"GIT_AUTHOR_DATE": "2001-01-01T00:00Z"})
    repo.hand_over()
    repo.hand_over()
    pass_time(repo)
    repo.json("status")
    repo.switch("fork")
    repo.commit(message("a") + "Closes-Thread: a\n", env={"GIT_AUTHOR_DATE": "2090-01-01T00:00Z"}).ok()
    repo.switch("main")
    repo.git("merge", "--no-edit", "--no-verify", "fork")

    assert cache_files(repo)
    assert "closing" not in repo.json("status")["open"][0]


@pytest.mark.parametrize("rule", ["erased-thread", *slow("outdated-entry")])
def test_no_checkpoint_hides_an_erasure_or_a_late_edit(repo, rule):
    first = repo.hand_over(open={"a": "Open."})
    second = repo.hand_over(open={"b": "Open."})
    name, *change = (second, "- `b`", "Gone") if rule == "erased-thread" else (first, "Open.", "New.")
    repo.edit(repo.file_of(name), *change)
    repo.commit_all(verify=False).ok()
    pass_time(repo)

    for _ in ("cold", "warm"):
        assert rule in [finding["rule"] for finding in repo.json("status")["findings"]]


@pytest.mark.slow
def test_an_edit_behind_the_checkpoint_is_seen_once_a_handover_from_an_old_fork_misses_it(repo):
    head = repo.hand_over(open={"a": "Open."})
    repo.git("branch", "fork")
    repo.edit(repo.file_of(head), "`a`:", "`a` (owner kim):")
    repo.commit_all().ok()
    pass_time(repo)
    repo.json("status")
    repo.switch("fork")
    repo.hand_over()
    repo.switch("main")
    repo.git("merge", "--no-edit", "--no-verify", "fork")

    assert "(owner kim)" in repo.json("new")["markdown"]


def test_a_timeline_is_built_for_the_first_story_and_then_kept_up(long):
    def timelines():
        return len(list(long.path.glob(".git/handover/cache/timeline-*")))

    long.json("status")
    assert timelines() == 0
    long.json("thread", long.key)
    assert timelines() == 1
    pass_time(long)
    long.json("status")
    assert timelines() == 2
    assert_the_cache_changes_nothing(long, ("thread", long.key))


@pytest.mark.slow
@pytest.mark.parametrize("warm", [True, False])
def test_a_change_of_directory_adds_the_handovers_that_lay_there(repo, warm):
    repo.work("alpha")
    repo.write("docs/one.md", handover_text())
    repo.commit_all().ok()
    pass_time(repo)
    if warm:
        repo.json("status")
    repo.write(".handover.yaml", "directory: docs\n")

    assert repo.commit_all().refused_by == ["unlisted-thread"]
    assert cache_files(repo)
    assert_the_cache_changes_nothing(repo, ("check",), ("check", "--staged"))


def test_a_merge_adds_a_handover_that_the_other_sides_directory_brings_into_view(repo):
    repo.switch("-c", "side")
    repo.write("docs/one.md", handover_text(open={"a": "Open."}))
    repo.commit_all(message("alpha")).ok()
    repo.switch("main")
    repo.configure("directory: docs\njoins: manual\n")
    repo.git("merge", "--no-verify", "--no-edit", "side")

    assert repo.errors() == repo.errors("HEAD") == ["unlisted-thread"]
    assert repo.json("new")["id"] != "one"


@pytest.mark.slow
def test_what_lies_behind_a_checkpoint_is_still_reported(notes):
    notes.add_note("kept")
    notes.add_note("lost")
    notes.write("handovers/one.md", "---\nfollows: []\n---\n## Open\n\n- `stray`: Work.\n")
    notes.commit_all().ok()
    notes.git("rm", "-q", "memory/fact_lost.md")
    notes.commit(verify=False).ok()
    notes.hand_over()
    pass_time(notes)
    notes.json("status")
    notes.git("rm", "-q", "memory/fact_kept.md")

    [status] = assert_the_cache_changes_nothing(notes, ("status",))

    assert cache_files(notes)
    assert [f["rule"] for f in status["findings"]] == [
        "stray-entry",
        "handover-due",
        "deleted-note",
        "deleted-note",
    ]


@pytest.mark.slow
def test_skewed_clocks_make_no_old_commit_new(plain):
    plain.write(".handover.yaml", "")
    plain.commit_all(message("a")).ok()
    plain.git("branch", "fork")
    ancient = {"GIT_COMMITTER_DATE": "2001-01-01T00:00Z"}
    plain.paste("for n in $(seq 160); do git commit -q --allow-empty -m skewed; done", env=ancient)
    plain.paste("for n in $(seq 50); do git commit -q --allow-empty -m later; done")
    plain.json("status")
    plain.switch("fork")
    plain.work("a")
    plain.switch("main")
    plain.git("merge", "--no-edit", "fork")

    assert plain.json("status")["commits_since_head"] == 213


@pytest.mark.slow
def test_a_deepened_clone(long):
    clone = long.clone("shallow", "--depth=250")
    clone.key = long.key
    assert not cache_files(clone)

    clone.git("fetch", "-q", "--unshallow")

    assert views(clone) == views(long)


@pytest.mark.slow
def test_worktrees_at_once(long, tmp_path):
    trees = {tmp_path / f"tree-{number}": back for number, back in enumerate((0, 0, 30, 60))}
    for tree, back in trees.items():
        long.git("worktree", "add", "-q", "--detach", str(tree), f"HEAD~{back}")

    def statuses():
        runs = [subprocess.Popen(["handover", "status", "--json"], cwd=tree, stdout=-1) for tree in trees]
        return [json.loads(run.communicate()[0]) for run in runs]

    racing, warm = statuses(), statuses()
    shutil.rmtree(long.path / ".git/handover")
    (long.path / ".git/handover").touch()

    assert racing == warm == statuses()


def git_commands(repo, *command):
    trace = repo.path.parent / "trace"
    trace.unlink(missing_ok=True)
    repo.run(*command, env={"GIT_TRACE": str(trace)}).ok()
    return [
        line.partition("built-in: git ")[2] for line in trace.read_text().splitlines() if "built-in" in line
    ]


@pytest.mark.slow
def test_the_number_of_git_processes_does_not_grow_with_history(tmp_path):
    counts = []
    for size in (1200, 3600):
        repo = Repo(tmp_path / str(size))
        key = generate(repo.path, size)
        commands = [("check", "HEAD"), ("status",), ("thread", key), ("threads", "--all"), ("new",)]
        counts.append([len(git_commands(repo, "handover", *words)) for words in commands])

    assert counts[0] == counts[1]
    assert max(counts[0]) < 15


def test_a_warm_run_reads_only_recent_commits(long):
    long.handover("status").ok()

    [walk] = [line for line in git_commands(long, "handover", "status") if line.startswith("log")]

    revisions = [word.strip("'") for word in walk.split() if len(word.strip("'^")) == 40]
    assert int(long.git("rev-list", "--count", *revisions)) < 2 * recent_history.LAG


def imported(repo, *command):
    output = repo.run(*command, env={"PYTHONPROFILEIMPORTTIME": "1"}).ok().stderr
    return [line.rpartition("|")[2].strip() for line in output.splitlines() if line.startswith("import time")]


@pytest.mark.parametrize("file", ["code.py", "README.md", "docs/guide.md"])
def test_an_ordinary_commit_starts_one_python_and_imports_little(repo, file):
    repo.write(file, "x")
    repo.git("add", file)

    modules = imported(repo, "git", "commit", "-m", message("a"))

    assert modules.count("handover.hook") == 1
    added = set(modules) - set(imported(repo, sys.executable, "-c", "import re"))
    assert {name for name in added if not name.startswith("handover")} <= {
        "__future__",
        "errno",
        "gc",
        "zlib",
    }
    assert "handover.snapshot.reader" not in added


@pytest.mark.slow
@pytest.mark.parametrize(
    "setting", ["directory: log", "directory: log/", '"directory": ./log  # here', "{directory: log}"]
)
def test_the_shells_shortcut_skips_no_handover(repo, setting):
    repo.configure(setting + "\n")
    (repo.path / ".git/hooks/commit-msg").unlink()
    repo.write("log/bad.md", "No front matter")

    assert repo.commit_all().refused_by == ["bad-handover"]


@pytest.mark.parametrize("late", ["request", "landing"])
def test_a_checkpoint_gives_way_to_a_closing_that_it_cannot_weigh(repo, monkeypatch, late):
    """One from an older fork never saw the later work, and a merge there lands a request with its review."""
    cache_short_histories(monkeypatch, 1)
    repo.git("branch", "old")
    repo.switch("-c", "topic")
    if late == "landing":
        repo.commit(message("a") + "Closes-Thread: a\n").ok()
    repo.work("a")
    repo.hand_over() if late == "request" else None
    for _ in range(4):
        repo.work("none")
        assert_the_cache_changes_nothing(repo, ("thread", "a"))
    repo.switch("old")
    if late == "request":
        repo.commit(message("a") + "Closes-Thread: a\n", env={"GIT_AUTHOR_DATE": "2099-01-01T00:00Z"}).ok()
    repo.git("merge", "--no-ff", "-m", "Merge pull request #1 from a/topic", "topic")

    [story] = assert_the_cache_changes_nothing(repo, ("thread", "a"))

    assert ("closing" in story) == (late == "landing")
