"""Building the graph, and reading a story back from it."""

import datetime
import time
from typing import TYPE_CHECKING, Any

import networkx as nx

from handover.core.activity import DAY, standings
from handover.core.ledger import Ledger
from handover.core.message import Message
from handover.core.timeline import CARRIED, COMMIT, Event
from handover.git import walk
from handover.snapshot.reader import Reader

if TYPE_CHECKING:
    Graph = nx.DiGraph[str]
else:
    Graph = nx.DiGraph


def build(reader: Reader, ledger: Ledger, keys: list[str] | None, *, with_messages: bool = True) -> Graph:
    """Every thread and handover or, with `keys`, only what touches those threads."""
    graph = Graph()
    now = time.time()
    wanted = [key for key in keys if ledger.state(key)] if keys is not None else ledger.every_key()
    timeline = reader.timeline(ledger)
    events = _without_bare_handover_commits(reader, ledger, timeline.events(ledger, wanted))
    for standing in standings(ledger, now, wanted):
        told = events[standing.key]
        born = min((event.time for event in told), default=now)
        thread = f"thread:{standing.key}"
        graph.add_node(
            thread,
            kind="thread",
            **standing._asdict(),
            age_days=max(0, int(now - born) // DAY),
            carried=sum(event.kind == CARRIED for event in told),
            commits=sum(event.kind == COMMIT for event in told),
        )
        for position, event in enumerate(told):
            _add_event(graph, thread, event, position)
    for name in ledger.shelf.paths if keys is None else ():
        record = timeline.records.get(name)
        _add_handover(graph, name, record[2] if record else int(now), record[1] or None if record else None)
    for name in [data["id"] for _, data in graph.nodes(data=True) if data["kind"] == "handover"]:
        followed = (f"handover:{other}" for other in ledger.shelf.chain.follows.get(name, ()))
        graph.add_edges_from(
            ((f"handover:{name}", other) for other in followed if other in graph), relation="follows"
        )
    if with_messages:
        _add_messages(graph, reader)
    if keys is None:
        names = list(ledger.shelf.paths)
        for name, document in zip(names, ledger.shelf.load(names), strict=True):
            graph.nodes[f"handover:{name}"]["title"] = document.title
    return graph


def story(graph: Graph, key: str) -> list[dict[str, Any]]:
    events = []
    for source, edge in sorted(graph.pred[f"thread:{key}"].items(), key=lambda item: item[1]["position"]):
        node = graph.nodes[source]
        if node["kind"] == "commit":
            event = {"kind": COMMIT, "commit": node["id"], "text": node["subject"], "body": node["body"]}
            event |= {"author": node["author"], "reverts": edge["reverts"]}
        else:
            event = {
                "kind": edge["event"],
                "commit": node["commit"],
                "handover": node["id"],
                "text": edge["text"],
            }
        events.append(
            {name: value for name, value in event.items() if value is not None} | {"date": node["date"]}
        )
    return events


def _iso(seconds: int) -> str:
    return (
        datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC) + datetime.timedelta(seconds=max(seconds, 0))
    ).isoformat()


def _add_handover(graph: Graph, name: str, seconds: int, adder: str | None) -> None:
    if f"handover:{name}" not in graph:
        graph.add_node(f"handover:{name}", kind="handover", id=name, date=_iso(seconds), commit=adder)


def _add_event(graph: Graph, thread: str, event: Event, position: int) -> None:
    if event.handover is None:
        graph.add_node(f"commit:{event.commit}", kind="commit", id=event.commit, date=_iso(event.time))
        graph.add_edge(
            f"commit:{event.commit}", thread, relation="advances", position=position, reverts=event.reverts
        )
    else:
        _add_handover(graph, event.handover, event.time, event.commit)
        source = f"handover:{event.handover}"
        graph.add_edge(source, thread, relation="lists", position=position, event=event.kind, text=event.text)


def _add_messages(graph: Graph, reader: Reader) -> None:
    shas = [data["id"] for _, data in graph.nodes(data=True) if data["kind"] == "commit"]
    unread = walk.messages_of(reader.repository, (sha for sha in shas if sha not in reader.commits))
    for commit in (*unread, *(reader.commits[sha] for sha in shas if sha in reader.commits)):
        message = Message(commit.message)
        graph.nodes[f"commit:{commit.sha}"].update(
            subject=message.subject, body=message.body(), author=commit.author
        )


def _without_bare_handover_commits(
    reader: Reader, ledger: Ledger, events: dict[str, list[Event]]
) -> dict[str, list[Event]]:
    """A commit that only changes handovers is told as its handover's event, and not a second time."""
    twice = {
        key: {e.commit for e in told if e.handover and e.commit}
        & {e.commit for e in told if not e.handover and e.commit}
        for key, told in events.items()
    }
    shas = set().union(*twice.values())
    if not shas:
        return events
    changes = walk.changes_of(reader.repository, shas)
    bare = {sha for sha in shas if all(ledger.config.is_handover(path) for path, _ in changes.get(sha, ()))}
    return {
        key: [event for event in told if event.handover or event.commit not in bare & twice[key]]
        for key, told in events.items()
    }
