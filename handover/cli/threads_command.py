from typing import Any

import click

from handover.base.text import one_line
from handover.chain.ledger import Ledger
from handover.cli.common import emit, json_option, present
from handover.graph import build
from handover.snapshot.reader import Reader
from handover.stories import selection
from handover.terminal import say, show_table

Row = dict[str, Any]


@click.command("threads")
@click.option("--all", "everything", is_flag=True, help="Closed threads too.")
@click.option("--closed", is_flag=True, help="Only closed threads.")
@click.option("--stale", is_flag=True, help="Only those idle for longer than stale_after_days.")
@click.option("--overdue", is_flag=True, help="Only those past their due date.")
@click.option("--touching", type=click.Path(), metavar="PATH", help="Only those whose commits changed PATH.")
@click.option("--branches", is_flag=True, help="Those known only to unmerged branches and other worktrees.")
@json_option
def run(everything: bool, touching: str | None, branches: bool, as_json: bool, **only: bool) -> None:
    """List the threads, overdue and stale ones first.

    Several of --closed, --stale and --overdue show the threads that match any.

    \b
    Examples:
      handover threads --stale
      handover threads --all --touching src/auth
      handover threads --branches
    """
    if branches and touching is not None:
        raise click.UsageError("--touching looks at this branch, so it can't go with --branches")
    with Reader() as reader:
        ledger = reader.current()
        if branches:
            rows = _known_only_elsewhere(reader, ledger)
        else:
            keys = ledger.every_key() if everything or only["closed"] else [*ledger.open, *ledger.pending]
            rows = _rows(reader, ledger, keys, touching)
    if wanted := [name for name, asked in only.items() if asked]:
        rows = [row for row in rows if any(row.get(name) or row["state"] == name for name in wanted)]
    if as_json:
        emit(threads=[present(**row) for row in rows])
    elif rows:
        heading = [
            "KEY",
            "STATE",
            "AGE",
            "IDLE",
            "CARRIED",
            "COMMITS",
            "DUE",
            "WHERE" if branches else "TEXT",
        ]
        show_table(heading, [_cells(row) for row in rows])
    else:
        say("No such threads." if wanted or touching or branches or ledger.known else "No threads yet.")


def _rows(reader: Reader, ledger: Ledger, keys: list[str], touching: str | None = None) -> list[Row]:
    graph = build.build(reader, ledger, keys, with_messages=False)
    kept = (
        set(keys) if touching is None else build.touching(graph, selection.commits_touching(reader, touching))
    )
    threads = (data for _, data in graph.nodes(data=True) if data["kind"] == "thread" and data["key"] in kept)
    return [{name: value for name, value in data.items() if name != "kind"} for data in threads]


def _known_only_elsewhere(reader: Reader, here: Ledger) -> list[Row]:
    rows: dict[str, Row] = {}
    for place, other, ledger in selection.elsewhere(reader):
        keys = sorted(ledger.known - here.known)
        for row in _rows(other, ledger, keys) if keys else ():
            rows.setdefault(row["key"], row | {"places": []})["places"].append(place)
    return list(rows.values())


def _cells(row: Row) -> list[tuple[str, str]]:
    state = (
        ("overdue", "red") if row["overdue"] else ("stale", "yellow") if row["stale"] else (row["state"], "")
    )
    numbers = (
        f"{row['age_days']}d",
        f"{row['idle_days']}d",
        row["carried"],
        row["commits"],
        row["due"] or "-",
    )
    last = ", ".join(row["places"]) if "places" in row else one_line(row["text"], 60)
    return [(row["key"], "cyan"), state, *((str(number), "") for number in numbers), (last, "")]
