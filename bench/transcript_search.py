"""`transcript search` beside ripgrep on the same files unpacked, in interleaved runs."""

import argparse
import itertools
import json
import os
import random
import statistics
import string
import sys
import tempfile
from pathlib import Path

from timing import once

HANDOVER = str(Path(sys.executable).with_name("handover"))
RARE_WORD = "zebrafish"
SESSION_SIZE = 1_300_000


def generate(folder: Path, megabytes: int) -> None:
    """Claude Code's records, mostly tool results. One session in fifty has the rare word."""
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 10))) for _ in range(30_000)]
    weights = list(itertools.accumulate(rank**-1.2 for rank in range(1, len(words) + 1)))
    folder.mkdir()
    for number in range(max(megabytes * 10**6 // SESSION_SIZE, 1)):
        with open(folder / f"session-{number}.jsonl", "w") as file:
            print(_record(number, "user", f"Look at the {'parser' if number % 50 else RARE_WORD}"), file=file)
            while file.tell() < SESSION_SIZE:
                text = "\n".join(
                    " ".join(chance.choices(words, cum_weights=weights, k=10)) for _ in range(40)
                )
                call = {"type": "tool_use", "name": "Read", "input": {"file_path": text[:40]}}
                print(_record(number, "assistant", [call]), file=file)
                result = {"type": "tool_result", "content": text}
                print(_record(number, "user", [result], toolUseResult=text), file=file)


def _record(session: int, role: str, content: object, **more: object) -> str:
    envelope = {"type": role, "sessionId": f"session-{session}", "timestamp": "2026-01-05T10:00:00Z"}
    return json.dumps({**envelope, "message": {"role": role, "content": content}, **more})


def compare(project: Path, files: Path, words: list[str], runs: int) -> None:
    commands = ([HANDOVER, "transcript", "search", *words], ["rg", "--no-config", *words, str(files)])
    cells = []
    for cpu in (False, True):
        ours, theirs = zip(
            *([once(one, project, cpu=cpu) for one in commands] for _ in range(runs)), strict=True
        )
        mine, other = (statistics.median(seconds for seconds, _ in side) for side in (ours, theirs))
        cells.append(f"{mine:.2f} s / {other:.2f} s = {mine / other:.1f}")
    print(
        f"| `{' '.join(words)}` | {' | '.join(cells)} | {max(memory for _, memory in ours):.0f} MB |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=710, help="how much to generate")
    parser.add_argument("--files", type=Path, help="a folder of *.jsonl transcripts to use instead")
    parser.add_argument("--word", action="append", help="a word that they hold; may be repeated")
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project")
        files = (options.files or Path(scratch, "files")).absolute()
        if not options.files:
            generate(files, options.megabytes)
        os.environ.update(GIT_CONFIG_GLOBAL=os.devnull)
        once(["git", "init", "-q", str(project)], Path(scratch))
        once(["git", "config", "handover.privateDir", f"{scratch}/private"], project)
        # Each gets its own id, since files that share one would be saved as versions of each other.
        for path in sorted(files.glob("*.jsonl")):
            once([HANDOVER, "transcript", "save", str(path), "--session", path.stem], project)
        print("| search | wall time / ripgrep's | CPU time / ripgrep's | peak memory |")
        print("| --- | --- | --- | --- |")
        for word in options.word or [RARE_WORD]:
            compare(project, files, [word], options.runs)
            compare(project, files, ["-i", word], options.runs)


if __name__ == "__main__":
    main()
