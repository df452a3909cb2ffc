"""A model server that plays a script, and keeps what it was asked."""

import html
import json
import re
import time
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from uuid import uuid4

from real_agents import apis
from real_agents.script import Call, Code, Say, Seen

# Each run has a network of its own, so the port is always free.
ADDRESS = ("127.0.0.1", 8411)
URL = "http://{}:{}".format(*ADDRESS)


@dataclass
class Request:
    body: dict

    @property
    def text(self):
        return "\n".join(_strings(self.body))

    @property
    def news(self):
        """All that follows the model's last reply: tools' results, and what hooks added."""
        [history] = [self.body[name] for name in ("messages", "input", "contents") if name in self.body]
        latest = list(takewhile(lambda item: not _is_models(item), reversed(history)))
        return "\n".join(_strings(latest[::-1]))

    @property
    def tools(self):
        return set(_strings(self.body["tools"], only="name"))


def _is_models(item):
    return item.get("role") in ("assistant", "model") or item.get("type") == "function_call"


def _strings(value, only=None, name=None):
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _strings(part, only, key)
    elif isinstance(value, list):
        for part in value:
            yield from _strings(part, only, name)
    elif isinstance(value, str) and only in (None, name):
        yield value


class Conversation:
    def __init__(self, replies):
        self.unplayed = list(replies)
        self.requests = []

    def answer(self, request):
        self.requests.append(request)
        reply = self.unplayed.pop(0) if self.unplayed else Say("The script has run out.")
        return replace(reply, arguments=self._filled(reply.arguments)) if isinstance(reply, Call) else reply

    def _filled(self, value):
        if isinstance(value, dict):
            return {name: self._filled(part) for name, part in value.items()}
        if isinstance(value, list):
            return [self._filled(part) for part in value]
        if isinstance(value, Code):
            return value.template.format(json.dumps(self._filled(value.value)))
        if isinstance(value, Seen):
            # Codex escapes a hook's reason as XML, which a model reads through.
            matches = (re.search(value.pattern, request.news) for request in reversed(self.requests))
            return next(
                (html.unescape(match[1]) for match in matches if match), "echo The model never saw that."
            )
        return value


class Model(ThreadingHTTPServer):
    def __init__(self, main, subagent, pause):
        super().__init__(ADDRESS, _Handler)
        self.main, self.subagent, self.pause = main, subagent, pause


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        conversation = self.server.subagent if "x-openai-subagent" in self.headers else self.server.main
        # A request with no tools is side work, such as a title.
        reply = conversation.answer(Request(body)) if body.get("tools") else Say("Side work.")
        events = apis.stream(self.path, reply, uuid4().hex[:16])
        is_whole = ":generateContent" in self.path  # as Gemini CLI asks for a summary
        events = events.removeprefix(b"data: ") if is_whole else events
        time.sleep(self.server.pause)
        self.send_response(200)
        self.send_header("Content-Type", "application/json" if is_whole else "text/event-stream")
        self.send_header("Content-Length", str(len(events)))
        self.end_headers()
        self.wfile.write(events)

    def log_message(self, *_):
        pass
