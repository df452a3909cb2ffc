import math
import sys
from pathlib import Path

import click

from handover.agents.shared.records import AGENT, PERSON
from handover.base.text import count, one_line
from handover.chain.threads import CLOSED, OPEN, PENDING
from handover.cli.common import command, given, key_completion
from handover.operations import transcript as operation
from handover.operations.transcript import Erasure, SavedSessions, SessionList, SessionSummary, Transcript
from handover.system.progress import progress
from handover.system.terminal import say, show_findings, show_table
from handover.transcripts.archive import MAIN

_STYLES = {PERSON: "green", AGENT: "cyan"}


def _show_saved(saved: SavedSessions) -> None:
    for session in saved.sessions:
        say(f"saved {session.id}", f", version {session.version}" if session.version > 1 else "")
    if not saved.sessions:
        say("nothing new to save")
    show_findings(saved.findings, to=sys.stderr)


@command("save", _show_saved)
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--session", metavar="ID", help="The id to save one FILE under, if not its own.")
def save(files: tuple[Path, ...], session: str | None) -> SavedSessions:
    """Save transcripts now. With no FILES, it saves all that agents have of this work tree.

    \b
    Example:
      handover transcript save
    """
    if session is not None and (len(files) != 1 or not session):
        raise click.UsageError("--session needs an id, and exactly one FILE")
    return operation.save(files, session=session)


def _show_list(listed: SessionList) -> None:
    with progress("reading transcripts"):
        rows = list(map(_cells, listed.sessions, listed.first_prompts))
    if rows:
        show_table(["SESSION", "AGENT", "UPDATED", "SIZE", "FIRST PROMPT"], rows)
    elif given("thread"):
        say("No such sessions.")
    else:
        say("No sessions yet. Save them with: handover transcript save")


def _cells(session: SessionSummary, prompt: str) -> list[tuple[str, str]]:
    size = f"{math.ceil(session.size / 1000)} kB"
    if session.version > 1:
        size += f", {count(session.version, 'version')}"
    plain = (session.agent, session.updated[:10], size, one_line(prompt, 50))
    return [(session.id, "cyan"), *((text, "") for text in plain)]


@command("list", _show_list)
@click.option(
    "--thread",
    metavar="KEY",
    shell_complete=key_completion(OPEN, PENDING, CLOSED),
    help="Only the sessions that worked on it.",
)
def list_sessions(thread: str | None) -> SessionList:
    """List the saved sessions, oldest first.

    \b
    Example:
      handover transcript list --thread flaky-ci
    """
    return operation.list_sessions(thread=thread)


def _show_transcript(transcript: Transcript) -> None:
    if not given("raw"):
        for message in transcript.messages:
            role = (f"[{message.role}]", _STYLES.get(message.role, "yellow"))
            place = "" if message.file == MAIN else f"  {message.file}"
            say(role, (f" {message.time}{place}", "dim"))
            say("  ", message.text.strip().replace("\n", "\n  "))
    elif sys.stdout.isatty():
        for line in transcript.raw_lines:
            say(line.decode(errors="replace"))
    else:
        sys.stdout.buffer.writelines(transcript.raw_chunks)


@command("show", _show_transcript)
@click.argument("part", metavar="ID")
@click.option("--raw", is_flag=True, help="The bytes as the agent wrote them, secrets and all.")
@click.option("--file", "name", metavar="NAME", help="Only this file, such as a subagent's.")
@click.option("--version", type=click.IntRange(min=1), metavar="N", help="An earlier version of it.")
def show(part: str, raw: bool, name: str | None, version: int | None) -> Transcript:
    """Print one session, with its likely secrets masked. A unique part of its id will do.

    \b
    Examples:
      handover transcript show 0cf3db51
      handover transcript show 0cf3db51 --raw > session.jsonl
    """
    if raw and given("as_json"):
        raise click.UsageError("give only one of --raw and --json")
    return operation.show(part, file=name, version=version)


def _show_erasure(erasure: Erasure) -> None:
    say(f"erased {erasure.id}; the hooks won't save it again")
    if erasure.agents_own_copy:
        say(f"the agent still has its own copy: {erasure.agents_own_copy}")


@command("rm", _show_erasure)
@click.argument("session_id", metavar="ID")
def rm(session_id: str) -> Erasure:
    """Erase one session, in all its versions. It takes the whole id.

    \b
    Example:
      handover transcript rm 0cf3db51-1c73-43bb-8d05-dc02739514a5
    """
    return operation.remove(session_id)
