import math
import sys
from pathlib import Path

import click

from handover import private
from handover.agents.protocols import AGENTS
from handover.base.errors import CannotJudge
from handover.base.text import count, one_line
from handover.chain.ledger import CLOSED, OPEN, PENDING
from handover.cli.common import emit, json_option, key_completion
from handover.cli.transcript_queries import search, stats
from handover.git.repository import Repository
from handover.operations.lookup import find_key
from handover.progress import progress
from handover.session.state import known_transcripts
from handover.snapshot.reader import Reader
from handover.terminal import say, show_table
from handover.transcripts.archive import MAIN, Archive, Saved, Session
from handover.transcripts.finding import identify, sweep
from handover.transcripts.messages import messages
from handover.transcripts.search import behind_thread
from handover.transcripts.shapes import AGENT, PERSON

_STYLES = {PERSON: "green", AGENT: "cyan"}


@click.group("transcript", commands=[search, stats])
def run() -> None:
    """Keep and read agents' transcripts, in a private archive outside the repository.

    \b
    Examples:
      handover transcript list --thread flaky-ci
      handover transcript search -i 'clock skew' --role person
    """


@run.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--session", metavar="ID", help="The id to save one FILE under, if not its own.")
@json_option
def save(files: tuple[Path, ...], session: str | None, as_json: bool) -> None:
    """Save these transcripts or, with none, all that agents have of this work tree.

    \b
    Example:
      handover transcript save
    """
    if session is not None and (len(files) != 1 or not session):
        raise click.UsageError("--session needs an id, and exactly one FILE")
    repository = Repository()
    archive = Archive(repository, private.made_folder(repository))
    with progress("saving transcripts"):
        saved = (
            []
            if files
            else sweep(
                archive, Path(repository.top), list(AGENTS), known_transcripts(archive.folder), math.inf
            )
        )
        for path in files:
            own_id, agent = identify(path)
            saved += filter(None, [archive.save(session or own_id, agent, path, asked=True)])
    if as_json:
        emit(sessions=[_as_json(one) for one in saved])
        return
    for one in saved:
        say(f"saved {one.id}", f", version {one.version}" if one.version > 1 else "")
    if not saved:
        say("nothing new to save")


@run.command("list")
@click.option(
    "--thread",
    metavar="KEY",
    shell_complete=key_completion(OPEN, PENDING, CLOSED),
    help="Only the sessions behind it.",
)
@json_option
def list_sessions(thread: str | None, as_json: bool) -> None:
    """List the saved sessions, oldest first.

    \b
    Example:
      handover transcript list --thread flaky-ci
    """
    with Reader() as reader, progress("reading transcripts"):
        sessions = Archive(reader.repository).sessions()
        if thread is not None:
            ledger = reader.current()
            sessions = behind_thread(sessions, ledger, find_key(ledger, thread))
        rows = [] if as_json else [_cells(saved) for saved in sessions]
    if as_json:
        emit(sessions=[_as_json(saved.session) for saved in sessions])
    elif rows:
        show_table(["SESSION", "AGENT", "UPDATED", "SIZE", "FIRST PROMPT"], rows)
    else:
        say("No such sessions." if thread else "No sessions yet. Save them with: handover transcript save")


@run.command()
@click.argument("part", metavar="ID")
@click.option("--raw", is_flag=True, help="The bytes as the agent wrote them.")
@click.option("--file", "name", metavar="NAME", help="Only this file, such as a subagent's.")
@click.option("--version", type=click.IntRange(min=1), metavar="N", help="As it was before a rewrite.")
@json_option
def show(part: str, raw: bool, name: str | None, version: int | None, as_json: bool) -> None:
    """Print one session. A unique part of its id will do.

    \b
    Examples:
      handover transcript show 0cf3db51
      handover transcript show 0cf3db51 --raw > session.jsonl
    """
    if raw and as_json:
        raise click.UsageError("give only one of --raw and --json")
    saved = Archive(Repository()).find(part)
    saved = saved.at_version(version) if version else saved
    if name is not None and name not in saved.session.files:
        raise CannotJudge(
            f"the session has no file `{name}`", f"name one of: {', '.join(saved.session.files)}"
        )
    if as_json:
        emit(**_as_json(saved.session), messages=[message._asdict() for message in messages(saved, name)])
    elif raw and not sys.stdout.isatty():
        sys.stdout.buffer.writelines(saved.revision.read(name or MAIN))
    elif raw:
        for line in saved.lines(name or MAIN):
            say(line.decode(errors="replace"))
    else:
        for message in messages(saved, name):
            place = "" if message.file == MAIN else f"  {message.file}"
            say(
                (f"[{message.role}]", _STYLES.get(message.role, "yellow")), (f" {message.time}{place}", "dim")
            )
            say("  ", message.text.strip().replace("\n", "\n  "))


@run.command()
@click.argument("session_id", metavar="ID")
def rm(session_id: str) -> None:
    """Erase one session, in all its versions. It takes the whole id.

    \b
    Example:
      handover transcript rm 0cf3db51-1c73-43bb-8d05-dc02739514a5
    """
    archive = Archive(Repository())
    session = next((saved.session for saved in archive.sessions() if saved.session.id == session_id), None)
    if session is None and not archive.was_removed(session_id):
        whole = archive.find(session_id).session.id
        raise CannotJudge(f"`{session_id}` is only part of an id", f"handover transcript rm {whole}")
    with progress("erasing"):
        archive.remove(session_id)
    say(f"erased {session_id}; the hooks won't save it again")
    if session and Path(session.source).exists():
        say(f"the agent still has its own copy: {session.source}")


def _as_json(session: Session) -> dict[str, object]:
    named = {name: getattr(session, name) for name in ("id", "agent", "updated", "size", "version")}
    return named | {"files": list(session.files)}


def _cells(saved: Saved) -> list[tuple[str, str]]:
    session = saved.session
    prompt = next((message.text for message in messages(saved, MAIN) if message.role == PERSON), "")
    size = f"{math.ceil(session.size / 1000)} kB" + (
        f", {count(session.version, 'version')}" if session.version > 1 else ""
    )
    return [
        (session.id, "cyan"),
        (session.agent, ""),
        (session.updated[:10], ""),
        (size, ""),
        (one_line(prompt, 50), ""),
    ]
