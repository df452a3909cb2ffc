"""The chain, or one thread, as Mermaid or DOT."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from handover.base.text import count, one_line, safe
from handover.chain.steps import CARRIED
from handover.chain.timeline import COMMIT
from handover.document.items import Items
from handover.graph.build import UNWRITTEN, Graph, story
from handover.stories.telling import collapsed, day_of, label_of

_KEYS_SHOWN = 4


class Box(NamedTuple):
    id: str
    kind: Literal["handover", "commit", "thread", "earlier"]
    lines: list[str]


class Picture(NamedTuple):
    nodes: list[Box]
    edges: list[tuple[str, str]]


def chain_picture(graph: Graph, order: list[str], last: int) -> Picture:
    shown = [f"handover:{name}" for name in order[-last:]]
    left_out = len(order) - len(shown)
    shown += [UNWRITTEN] if UNWRITTEN in graph else []
    ids = {node: f"n{index}" for index, node in enumerate(shown)}
    boxes, arrows = [], []
    for node in shown:
        changed: dict[str, list[str]] = {}
        for other, edge in graph.succ[node].items():
            if edge["relation"] == "follows":
                arrows.append((ids.get(other, "earlier"), ids[node]))
            elif edge["event"] != CARRIED:
                changed.setdefault(edge["event"], []).append(graph.nodes[other]["key"])
        data = graph.nodes[node]
        if node == UNWRITTEN:
            lines = ["Unwritten changes"]
            arrows += [(ids[head], ids[node]) for head in shown[:-1] if not graph.pred[head]]
        else:
            lines = [data["title"] or data["id"], day_of(data["date"])]
        for event, keys in changed.items():
            more = f" +{len(keys) - _KEYS_SHOWN}" if len(keys) > _KEYS_SHOWN else ""
            lines.append(f"{event}: {', '.join(keys[:_KEYS_SHOWN])}{more}")
        boxes.append(Box(ids[node], "handover", lines))
    waits = [
        (other, data["key"]) for _, data in graph.nodes(data=True) for other in data.get("blocked_by", ())
    ]
    picture = _with_waits(Picture(boxes, list(dict.fromkeys(arrows))), waits[-last:], {})
    return _with_earlier(picture, left_out, "handover")


def thread_picture(graph: Graph, key: str, last: int) -> Picture:
    events = collapsed(story(graph, key))
    boxes = [
        Box(
            f"n{index}",
            "commit" if event["kind"] == COMMIT else "handover",
            [
                f"{label_of(event)} {day_of(event['date'])}{', unwritten' * ('unwritten' in event)}",
                event["text"],
                *([f"Was: {event['about']}"] if "about" in event else []),
            ],
        )
        for index, event in enumerate(events[-last:])
    ]
    left_out = len(events) - len(boxes)
    ids = ["thread", *(["earlier"] if left_out else []), *(box.id for box in boxes)]
    thread = graph.nodes[f"thread:{key}"]
    items = Items(*(thread[name] for name in Items._fields))
    marks = [
        thread["state"],
        *(flag for flag in ("closing", "unwritten") if thread[flag]),
        *items.still_true(thread["blocked_by"]),
    ]
    title = Box(
        "thread", "thread", [key, ", ".join(marks), *([f"Next: {thread['next']}"] if thread["next"] else [])]
    )
    waits = [
        *((other, key) for other in thread["blocked_by"]),
        *((key, other) for other in thread["blocks"] or ()),
    ]
    picture = _with_waits(Picture([title, *boxes], list(pairwise(ids))), waits[:last], {key: "thread"})
    return _with_earlier(picture, left_out, "event")


def _with_waits(picture: Picture, waits: list[tuple[str, str]], drawn: dict[str, str]) -> Picture:
    """An arrow leads from each unfinished thread to one that waits for it. `drawn` has the ids of some."""
    keys = [key for key in dict.fromkeys(key for wait in waits for key in wait) if key not in drawn]
    ids = drawn | {key: f"t{number}" for number, key in enumerate(keys)}
    roles = {first: "blocks" for first, _ in waits} | {second: "waits" for _, second in waits}
    boxes = [Box(ids[key], "thread", [key, roles[key]]) for key in keys]
    return Picture(
        [*picture.nodes, *boxes], [*picture.edges, *((ids[one], ids[other]) for one, other in waits)]
    )


def _with_earlier(picture: Picture, left_out: int, noun: str) -> Picture:
    earlier = [Box("earlier", "earlier", [count(left_out, f"earlier {noun}")])] if left_out else []
    return picture._replace(nodes=earlier + picture.nodes)


def _plain(line: str) -> str:
    return safe(one_line(line, 72))


def as_mermaid(picture: Picture) -> str:
    lines = ["flowchart TD"]
    for box in picture.nodes:
        # Every sign is an entity, so none is read as Mermaid, Markdown or HTML.
        text = "<br/>".join(
            re.sub(r"^-|[^ A-Za-z0-9,\x80-\U0010ffff-]", lambda sign: f"#{ord(sign[0])};", _plain(line))
            for line in box.lines
        )
        lines.append(f'  {box.id}["{text}"]' if box.kind == "handover" else f'  {box.id}("{text}")')
    return "\n".join(lines + [f"  {start} --> {end}" for start, end in picture.edges])


def as_dot(picture: Picture) -> str:
    lines = ["digraph handover {", '  node [shape=box, fontname="sans-serif"];']
    for box in picture.nodes:
        escaped = (
            _plain(line).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in box.lines
        )
        label = "\\n".join(escaped)
        lines.append(f'  {box.id} [label="{label}"{"" if box.kind == "handover" else ", style=rounded"}];')
    return "\n".join([*lines, *(f"  {start} -> {end};" for start, end in picture.edges), "}"])
