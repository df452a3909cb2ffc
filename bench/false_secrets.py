"""How many texts in the given clones would be refused, or warned of, for holding a secret.

The texts are the commit messages and every version of each HANDOFF.md. A refusal is listed by its object id
and never quoted, since it may be a real credential. Whether it is false is for the reader to judge.
"""

import argparse
import subprocess
from collections import Counter
from collections.abc import Iterator

from handover.base.secrets import secrets_in


def git(clone: str, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", clone, *arguments], stdout=subprocess.PIPE, check=True)
    return done.stdout.decode(errors="replace")


def texts(clone: str) -> Iterator[tuple[str, str, str]]:
    """The kind, object id and content of each text."""
    for record in git(clone, "log", "-z", "--format=%H %B").split("\0")[:-1]:
        commit, _, message = record.partition(" ")
        yield "messages", commit, message
    # A handoff is often on a side branch only.
    options = "--all", "--format=", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=AM"
    changes = git(clone, "log", *options, "--", "HANDOFF.md")
    for blob in sorted({change.split()[3] for change in changes.splitlines() if change}):
        yield "handoffs", blob, git(clone, "cat-file", "blob", blob)


def shown(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[name]:,} {name}" for name in ("messages", "handoffs", "refused", "warned"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", metavar="GIT_DIR")
    total: Counter[str] = Counter()
    for clone in parser.parse_args().clones:
        counts: Counter[str] = Counter()
        for kind, object_id, text in texts(clone):
            counts[kind] += 1
            found = list(secrets_in(text))
            if any(secret.is_certain for secret in found):
                counts["refused"] += 1
                print(f"{clone}: refused {object_id}")
            elif found:
                counts["warned"] += 1
        print(f"{clone}: {shown(counts)}")
        total += counts
    print(f"in all: {shown(total)}")


if __name__ == "__main__":
    main()
