"""A made-up project's history: thirty threads at a time, a handover every twenty commits, and merges."""

import random
import subprocess
import time
from pathlib import Path

THREADS = 30
COMMITS_A_HANDOVER = 20
COMMITS_A_MERGE = 50
WORDS = "retry cache token index query parse render upload export socket queue schema worker session".split()  # noqa: SIM905


def generate(path: Path, commits: int) -> str:
    """Returns the key of a thread that is open at the end."""
    subprocess.run(["git", "init", "-q", "-b", "main", str(path)], check=True)
    importer = subprocess.Popen(["git", "fast-import", "--quiet"], cwd=path, stdin=-1, stdout=-1)
    project = _Project(importer, commits)
    project.commit("handover: adopt", "none", {".handover.yaml": "format: 1\ndefault_branch: main\n"})
    while project.count < commits:
        if (project.count + 1) % COMMITS_A_HANDOVER == 0:
            project.hand_over()
        elif project.count % COMMITS_A_MERGE == 1 and project.count % COMMITS_A_HANDOVER < 15:
            project.merge_a_branch()
        else:
            project.work()
    importer.communicate()
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=path, check=True)
    # As a clone would be packed. Fast-import's own deltas are unlike any real repository's.
    subprocess.run(["git", "repack", "-adfq"], cwd=path, check=True)
    subprocess.run(["git", "update-index", "-q", "--refresh"], cwd=path, check=True)
    return next(iter(project.threads))


def add_branches(path: Path, number: int, *, idle_days: int) -> None:
    """Remote branches that forked all over the history, each with a thread and a file of its own."""
    line = subprocess.check_output(["git", "rev-list", "--first-parent", "HEAD"], cwd=path, text=True).split()
    lines = []
    for index, fork in enumerate(random.Random(1).choices(line, k=number)):
        message = f"feat: try a thing\n\nIt might work.\n\nThread: topic-{index}\n"
        lines += [
            f"commit refs/remotes/origin/topic-{index}",
            f"committer Bench <bench@example.com> {int(time.time()) - idle_days * 86400 - index} +0000",
            f"data {len(message)}",
            message,
            f"from {fork}",
            f"M 100644 inline src/topic-{index}.py",
            "data <<END\nvalue = 1\nEND",
        ]
    feed = "\n".join([*lines, ""]).encode()
    subprocess.run(["git", "fast-import", "--quiet", "--force"], cwd=path, input=feed, check=True)
    # As a clone has them.
    subprocess.run(["git", "pack-refs", "--all"], cwd=path, check=True)


class _Project:
    def __init__(self, importer: "subprocess.Popen[bytes]", commits: int) -> None:
        assert importer.stdin and importer.stdout
        self._to_git, self._from_git = importer.stdin, importer.stdout
        self._rng = random.Random(1)
        self._start = int(time.time()) - commits * 1800
        self._follows = ""
        self.count = 0
        self.threads = {f"{self._words(1)}-{number}": self._words(9) for number in range(THREADS)}

    def _words(self, count: int) -> str:
        return " ".join(self._rng.choices(WORDS, k=count))

    def commit(self, subject: str, key: str, files: dict[str, str], parents: tuple[int, ...] = ()) -> None:
        self.count += 1
        message = f"{subject}\n\nBecause {self._words(7)}.\n\nThread: {key}\n"
        lines = ["commit refs/heads/main", f"mark :{self.count}"]
        lines += [
            f"committer Bench <bench@example.com> {self._start + self.count * 1800} +0000",
            f"data {len(message)}",
            message,
        ]
        lines += [f"{verb} :{parent}" for verb, parent in zip(("from", "merge"), parents, strict=False)]
        for name, text in files.items():
            lines += [f"M 100644 inline {name}", f"data {len(text)}", text]
        self._to_git.write("\n".join([*lines, ""]).encode())

    def work(self, parents: tuple[int, ...] = ()) -> dict[str, str]:
        files = {f"src/{self._words(1)}/{self._words(1)}.py": f"value = {self.count}\n"}
        self.commit(f"feat: {self._words(4)}", self._rng.choice(list(self.threads)), files, parents)
        return files

    def merge_a_branch(self) -> None:
        fork = self.count
        files = self.work()
        self.work(parents=(fork,))
        self.commit("feat: merge a branch", "none", files, parents=(self.count, self.count - 1))

    def hand_over(self) -> None:
        self._to_git.write(f"get-mark :{self.count}\n".encode())
        self._to_git.flush()
        base = self._from_git.readline().decode().strip()
        moment = time.gmtime(self._start + self.count * 1800)
        closed = self._rng.choice(list(self.threads))
        del self.threads[closed]
        for key in (*self._rng.sample(list(self.threads), 2), f"{self._words(1)}-{THREADS + self.count}"):
            self.threads[key] = self._words(9)
        name = time.strftime(f"%Y-%m-%d-%H%M-handover-{self._rng.getrandbits(16):04x}", moment)
        lines = [
            "---",
            "format: 1",
            f"follows: [{self._follows}]",
            time.strftime("date: %Y-%m-%dT%H:%M:%S+00:00", moment),
        ]
        lines += [
            "author: Bench",
            f"base: {base}",
            "---",
            "# Handover",
            "",
            self._words(30),
            "",
            "## Open threads",
            "",
        ]
        lines += [f"- `{key}`: {text}" for key, text in self.threads.items()]
        lines += ["", "## Closed threads", "", f"- `{closed}` ({name[:10]}): Done.", ""]
        self.commit("handover: hand over", "none", {f"handovers/{name[:7]}/{name}.md": "\n".join(lines)})
        self._follows = name
