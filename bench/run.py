"""`make bench`: prints the table in docs/dev/speed.md. ARGS=CLONE adds a history from before adoption."""

import json
import os
import platform
import random
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from history import WORDS, add_branches, generate
from logbook import add_records
from projects import all_projects, private_beside_ordinary
from timing import BARE_START, MESSAGE, measure, one_more_commit, row, run, stage_a_change

GIT_SETTINGS = "[user]\nname = B\nemail = b@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
COMMITTED = 'style = "none"\nsubject_capitalized = false\nimperative_subject = false\n'
# As `handover/git/walk.py` asks for it.
WALK = (
    *("env", "GIT_FLUSH=0", "git", "log", "-z", "--format=%H%n%at%n%P%n%an%n%ae%n%B", "--no-mailmap"),
    *("--raw", "-c", "--root", "--no-renames", "--no-abbrev", "--full-history", "--sparse"),
    *("HEAD", "--", ".handover.yaml", "handovers"),
)
FRAMEWORK = """\
default_install_hook_types: [pre-commit, commit-msg]
repos:
  - repo: local
    hooks:
      - {id: chain, name: chain, entry: handover-hook pre-commit, language: system, stages: [pre-commit],
         always_run: true, pass_filenames: false}
      - {id: message, name: message, entry: handover-hook commit-msg, language: system, stages: [commit-msg]}
"""


def added_by_hooks(folder: Path) -> float:
    def commit(*options: str) -> float:
        return measure(
            ["git", *options, "commit", "-m", MESSAGE], folder, 31, lambda: stage_a_change(folder)
        ).starts

    return commit() - commit("-c", f"core.hooksPath={os.devnull}")


def hooks(tiny: Path, large: Path) -> None:
    for folder, size in ((tiny, "100"), (large, "100,000")):
        run(folder, "handover", "install")
        row(f"the hooks, on an ordinary commit; {size} commits", f"{added_by_hooks(folder):.1f} starts")
    run(tiny, "handover", "uninstall")
    (tiny / ".pre-commit-config.yaml").write_text(FRAMEWORK)
    run(tiny, "git", "add", "-A")
    run(tiny, "pre-commit", "install")
    row("the same, run by the pre-commit framework", f"{added_by_hooks(tiny):.0f} starts")
    (tiny / "message").write_text(MESSAGE)
    (tiny / "committed.toml").write_text(COMMITTED)
    for peer in (["gitlint", "--msg-filename"], ["conventional-pre-commit"], ["committed", "--commit-file"]):
        row(f"{peer[0]}, on one message", f"{measure([*peer, 'message'], tiny, 9).starts:.1f} starts")


def cold(small: Path, large: Path) -> None:
    def check(folder: Path, runs: int, *words: str) -> tuple[float, float, float]:
        return measure(
            ["handover", "check", *words], folder, runs, lambda: shutil.rmtree(folder / ".git/handover", True)
        )

    span = f"{run(small, 'git', 'rev-list', '--max-parents=0', 'HEAD')}..HEAD"
    (small / "committed.toml").write_text(COMMITTED)
    ours, theirs = check(small, 7, span)[0], measure(["committed", span], small, 7).starts
    row("`check A..B`, 10,000 commits, no cache", f"{ours:.0f} starts, {ours / theirs:.1f} times committed")
    row("committed, on the same", f"{theirs:.0f} starts")
    pattern = ["cz", "check", "--allowed-prefixes", "handover", "--rev-range", span]
    row("commitizen, on the same", f"{measure(pattern, small, 3).starts:.0f} starts")
    starts, _, megabytes = check(large, 5)
    growth = starts / check(small, 7)[0]
    measured = f"{starts:.0f} starts, {megabytes:.0f} MB, {growth:.1f} times a tenth of it"
    row("`check`, 100,000 commits and 5,000 handovers, no cache", measured)


def floors(small: Path, large: Path) -> None:
    """What no tuning of the tool's own code can remove."""
    for folder, size in ((small, "10,000"), (large, "100,000")):
        row(f"git's walk alone, {size} commits", f"{measure(WALK, folder, 3).starts:.0f} starts")
    for module in ("re", "click"):
        command = [sys.executable, "-c", f"import os, {module}; os._exit(0)"]
        row(f"starting Python and importing {module}", f"{measure(command, small, 21).starts:.1f} starts")


def warm(large: Path, key: str) -> None:
    def timed(*command: str, feed: str = "") -> str:
        return f"{measure(command, large, 11, lambda: one_more_commit(large), feed).starts:.1f} starts"

    run(large, "handover", "status")
    row("the same, warm, after one more commit: `status`", timed("handover", "status"))
    pushed = f"refs/heads/main HEAD refs/heads/main {run(large, 'git', 'rev-parse', 'HEAD')}\n"
    row("a push's check", timed("handover-hook", "pre-push", "origin", feed=pushed))
    row("`boot`", timed("handover", "boot"))
    row("`thread KEY`", timed("handover", "thread", key))
    row("`next`", timed("handover", "next"))
    row("`update KEY`", timed("handover", "update", key, "--owner", "kim"))
    run(large, "handover", "search", "retry")
    row("`search WORDS`", timed("handover", "search", "retry", "cache"))
    row("`new`", timed("handover", "new"))


def long_logbook(large: Path, key: str) -> None:
    def timed(*words: str) -> str:
        return f"{measure(['handover', *words], copy, 11, lambda: one_more_commit(copy)).starts:.1f}"

    copy = shutil.copytree(large, large.with_name("logged"))
    run(copy, "handover", "update", key, "--append", "A line.")
    run(copy, "handover", "new", "--commit")
    add_records(copy, 100_000, are_written=True)
    run(copy, "handover", "status")
    row("with 100,000 old records: `status`; `boot`", f"{timed('status')}; {timed('boot')} starts")
    add_records(copy, 1000, are_written=False)
    appending = timed("update", key, "--append", "One more.")
    row("with 1,000 unwritten appends: `status`; `update`", f"{timed('status')}; {appending} starts")


def many_branches(large: Path) -> None:
    def move_a_branch() -> None:
        ref = "refs/remotes/origin/topic-0"
        tip = run(large, "git", "commit-tree", "-p", ref, "-m", MESSAGE, f"{ref}:")
        run(large, "git", "update-ref", ref, tip)

    def added_to(name: str, before: Callable[[], object]) -> float:
        """Against a copy with no branches, turn about, since the machine's pace drifts."""
        return statistics.median(
            measure(["handover", name], large, 3, before).starts
            - measure(["handover", name], lone, 3, lambda: one_more_commit(lone)).starts
            for _ in range(7)
        )

    run(large, "handover", "new", "--commit")
    lone = shutil.copytree(large, large.with_name("lone"))
    run(lone, "git", "status")
    for kind, idle_days in (("active", 0), ("idle", 60)):
        add_branches(large, 1000, idle_days=idle_days)
        row(
            f"1,000 {kind} branches: the first `status`",
            f"{measure(['handover', 'status'], large, 1).starts:.0f} starts",
        )
        for event, before in (
            ("a commit", lambda: one_more_commit(large)),
            ("a fetch of one", move_a_branch),
        ):
            added = "; ".join(f"{added_to(name, before):.1f}" for name in ("boot", "next", "status"))
            row(f"what they add after {event}: `boot`; `next`; `status`", f"{added} starts")
    for behind in (20, 1000, 20_000):
        run(lone, "git", "switch", "-C", "topic", f"main~{behind}")
        cost = measure(["handover", "status"], lone, 11, lambda: one_more_commit(lone)).starts
        row(f"`status` on a branch that main is {behind:,} commits ahead of", f"{cost:.1f} starts")


def agents(folder: Path, scratch: Path) -> None:
    line = json.dumps({"type": "user", "message": {"role": "user", "content": " ".join(WORDS) * 4}}) + "\n"

    def cost(hook: str, session: str, *options: str, place: Path = folder, commits: bool = False) -> str:
        transcript = scratch / f"{session}.jsonl"

        def one_more_turn() -> None:
            with transcript.open("a") as file:
                file.write(line * 5 * (hook == "turn-end"))
            if commits:
                one_more_commit(folder)

        event = json.dumps({"session_id": session, "cwd": str(place), "transcript_path": str(transcript)})
        command = ["handover-hook", hook, "--agent", "claude", *options]
        measure(command, place, 1, feed=event)
        return f"{measure(command, place, 21, one_more_turn, event).starts:.1f} starts"

    run(folder, "handover", "status")
    for megabytes in (1, 100):
        (scratch / f"s{megabytes}.jsonl").write_text(line * (megabytes * 10**6 // len(line)))
        cost("session-start", f"s{megabytes}")
        row(
            f"`turn-end`, 10,000 commits, {megabytes} MB of transcript",
            cost("turn-end", f"s{megabytes}"),
        )
    row("the same, after a turn that made a commit", cost("turn-end", "s100", commits=True))
    row("`session-start`, with nothing left to save", cost("session-start", "s1"))
    run(scratch, "git", "init", "unconfigured")
    row(
        "a `--user` hook, with no configuration",
        cost("turn-end", "s1", "--user", place=scratch / "unconfigured"),
    )


def lessons(folder: Path, history: str, file: str) -> None:
    """1,000 closed threads have a lesson each, about a file of their own."""
    keys = [f"learned-{number}" for number in range(1000)]
    for key in keys:
        (folder / f"{key}.py").write_text(f"# {key}\n")
    run(folder, "git", "add", "learned-*.py")
    one_more_commit(folder)
    changes = {verb: dict.fromkeys(keys, "Done.") for verb in ("open", "close")}
    changes["tried"] = {key: f"A cache in {key}.py, which went stale." for key in keys}
    (folder / ".git/changes.json").write_text(json.dumps(changes))
    run(folder, "handover", "new", "--changes", ".git/changes.json", "--commit")
    for _ in range(3):
        run(folder, "handover", "new", "--commit")
    run(folder, "handover", "why", file)

    def timed(*command: str, feed: str = "") -> float:
        measure(command, folder, 1, feed=feed)
        return measure(command, folder, 11, feed=feed).starts

    row(f"with 1,000 lessons, {history}: `boot`", f"{timed('handover', 'boot'):.1f} starts")
    event = json.dumps({"session_id": "s", "cwd": str(folder), "tool_input": {"file_path": "change.txt"}})
    silent = timed("handover-hook", "file-touched", "--agent", "claude", feed=event)
    row("`file-touched`, with nothing to say", f"{silent:.1f} starts")
    beyond = timed("handover", "why", f"{file}:1") - timed("git", "blame", "-L1,1", file)
    row("`why FILE:LINE`, beyond git's blame", f"{beyond:.1f} starts")


def notes(folder: Path) -> None:
    run(folder, "handover", "note", "init")
    rng = random.Random(1)
    for number in range(5000):
        words = " ".join(f"{rng.choice(WORDS)}{rng.randrange(200)} {rng.choice(WORDS)}" for _ in range(60))
        (folder / f"memory/fact_n{number}.md").write_text(f"---\ndescription: {words[:70]}\n---\n{words}\n")
    search = ["handover", "note", "search", "retry", "cache7"]
    run(folder, *search)
    row("`note search`, 5,000 notes, warm", f"{measure(search, folder, 11).starts:.1f} starts")


def adopted_late(clone: Path, scratch: Path) -> None:
    """Only HEAD's top-level files are checked out: a large tree costs git's own time, not the tool's."""
    run(scratch, "git", "clone", "--shared", "--sparse", str(clone), "late")
    run(scratch, "git", "init", "empty")
    costs = []
    for folder in (scratch / "late", scratch / "empty"):
        run(folder, "handover", "init")
        run(folder, "git", "add", ".handover.yaml")
        run(folder, "git", "commit", "-m", MESSAGE.replace("none", "work"))
        commands = (["status"], ["check", "HEAD"], ["new"], ["threads"], ["thread", "work"])
        costs.append([measure(["handover", *words], folder, 9).starts for words in commands])
    length = int(run(clone, "git", "rev-list", "--count", "HEAD"))
    worst = max(late / empty for late, empty in zip(*costs, strict=True))
    row(
        f"the worst of five commands after `init` on {length:,} commits",
        f"{worst:.1f} times an empty repository",
    )


def main() -> None:
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "gitconfig").write_text(GIT_SETTINGS)
        os.environ.update(
            GIT_CONFIG_GLOBAL=str(scratch / "gitconfig"), PRE_COMMIT_HOME=str(scratch / "framework")
        )
        os.environ["XDG_DATA_HOME"] = str(scratch / "data")
        tiny, small, large = scratch / "tiny", scratch / "small", scratch / "large"
        generate(tiny, 100)
        generate(small, 10_000)
        key = generate(large, 100_000)
        start = measure(BARE_START, scratch, 9).seconds * 1000
        machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
        versions = f"Python {platform.python_version()}, {run(scratch, 'git', '--version')}"
        print(f"{machine}, {versions}; one start is {start:.1f} ms\n")
        print("| work | measured |\n| --- | --- |")
        cold(small, large)
        floors(small, large)
        hooks(tiny, large)
        warm(large, key)
        long_logbook(large, key)
        many_branches(large)
        agents(small, scratch)
        lessons(small, "10,000 commits", "learned-7.py")
        lessons(large, "100,000 commits", "change.txt")
        notes(tiny)
        private_beside_ordinary(scratch)
        all_projects(scratch)
        for clone in sys.argv[1:]:
            adopted_late(Path(clone).resolve(), scratch)


if __name__ == "__main__":
    main()
