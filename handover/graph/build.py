"""Building the graph, and reading a story back from it."""

import time
from typing import TYPE_CHECKING, cast

import networkx as nx

from handover.base.text import iso_date
from handover.chain.timeline import COMMIT, HandoverRow, Timeline
from handover.chain.view import View
from handover.snapshot.reader import Reader
from handover.stories.gather import gather
from handover.stories.telling import StoryEvent
from handover.system.progress import progress

if TYPE_CHECKING:
    Graph = nx.DiGraph[str]
else:
    Graph = nx.DiGraph

# The one node for all changes that no handover holds yet.
UNWRITTEN = "unwritten"
_ATTRIBUTES = (
    *("key", "state", "text", "about", "next", "idle_days", "overdue", "stale"),
    *("closing", "unwritten", "blocked_by", "blocks"),
)
# The fields that only some entries' events have.
_DETAILS = ("author", "about", "items", "items_before")


@progress("building the graph")
def build(reader: Reader, view: View, keys: list[str] | None, *, with_messages: bool = True) -> Graph:
    """Every thread and handover or, with `keys`, only what touches those threads."""
    graph, records = Graph(), Timeline.of(view.written).records
    wanted = view.every_key() if keys is None else [key for key in keys if view.state(key)]
    for thread, counts, events in gather(reader, view, wanted, with_messages=with_messages):
        attributes = (
            {name: getattr(thread, name) for name in _ATTRIBUTES} | thread.items._asdict() | counts._asdict()
        )
        graph.add_node(f"thread:{thread.key}", kind="thread", **attributes)
        for position, event in enumerate(events):
            _add_event(graph, f"thread:{thread.key}", event, position, records)
    if keys is None:
        _add_every_handover(graph, view)
    for name in [data["id"] for _, data in graph.nodes(data=True) if data["kind"] == "handover"]:
        for other in view.handovers.chain.follows.get(name, ()):
            if f"handover:{other}" in graph:
                graph.add_edge(f"handover:{name}", f"handover:{other}", relation="follows")
    return graph


def story(graph: Graph, key: str) -> list[StoryEvent]:
    events = []
    for source, edge in sorted(graph.pred[f"thread:{key}"].items(), key=lambda item: item[1]["position"]):
        node = graph.nodes[source]
        if node["kind"] == "commit":
            event = {"kind": COMMIT, "commit": node["id"], "text": node["subject"], "body": node["body"]}
            event |= {
                "author": node["author"],
                "reverts": edge["reverts"],
                "pull_request": node["pull_request"],
            }
        else:
            event = {"kind": edge["event"], "text": edge["text"], **{name: edge[name] for name in _DETAILS}}
            event |= (
                {"unwritten": True}
                if source == UNWRITTEN
                else {"commit": node["commit"], "handover": node["id"]}
            )
        events.append(
            {name: value for name, value in event.items() if value is not None}
            | {"date": (edge if "date" in edge else node)["date"]}
        )
    return cast(list[StoryEvent], events)


def _add_event(
    graph: Graph, thread: str, event: StoryEvent, position: int, records: dict[str, HandoverRow]
) -> None:
    if event["kind"] == COMMIT:
        source = f"commit:{event['commit']}"
        message = {"subject": event["text"], "body": event.get("body"), "author": event.get("author")}
        graph.add_node(
            source,
            kind="commit",
            id=event["commit"],
            date=event["date"],
            pull_request=event.get("pull_request"),
            **message,
        )
        graph.add_edge(source, thread, relation="advances", position=position, reverts=event.get("reverts"))
        return
    if name := event.get("handover"):
        source = f"handover:{name}"
        date = iso_date(records[name][2]) if name in records else event["date"]
        graph.add_node(source, kind="handover", id=name, date=date, commit=event.get("commit"))
    else:
        graph.add_node(source := UNWRITTEN, kind=UNWRITTEN)
    told = {"event": event["kind"], "text": event["text"], "date": event["date"]}
    details = {name: event.get(name) for name in _DETAILS}
    graph.add_edge(source, thread, relation="lists", position=position, **told, **details)


def _add_every_handover(graph: Graph, view: View) -> None:
    records = Timeline.of(view.written).records
    names = list(view.handovers.paths)
    for name, document in zip(names, view.handovers.load(names), strict=True):
        adder, seconds = records[name][1:3] if name in records else ("", time.time())
        attributes = {"id": name, "date": iso_date(seconds), "commit": adder or None, "title": document.title}
        graph.add_node(f"handover:{name}", kind="handover", **attributes)
