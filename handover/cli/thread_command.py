import click

from handover.cli.common import day, emit, json_option, key_completion, present
from handover.cli.lookup import find_key
from handover.core.ledger import CLOSED, OPEN, PENDING
from handover.core.timeline import Timeline
from handover.snapshot.reader import Reader
from handover.terminal import say


@click.command("thread")
@click.argument("key", shell_complete=key_completion(OPEN, PENDING, CLOSED))
@json_option
def command(key: str, as_json: bool) -> None:
    """Tell one thread's story.

    \b
    Example:
      handover thread flaky-ci
    """
    with Reader() as reader:
        ledger = reader.current()
        key = find_key(ledger, key)
        events = [
            event._replace(text=event.text or reader.commits[event.commit or ""].subject)
            for event in Timeline(ledger).events(key)
        ]
    if as_json:
        told = [present(kind=e.kind, commit=e.commit, handover=e.handover, text=e.text) for e in events]
        emit(key=key, state=ledger.state(key), events=told)
        return
    for event in events:
        say(f"{day(event.time)}  {event.kind:8}  {event.text}")
