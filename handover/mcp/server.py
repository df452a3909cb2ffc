"""The protocol: it lists the tools, runs one at a time, and turns a failure into a tool error."""

import gc
import json
import os
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import ValidationError
from pydantic.json_schema import GenerateJsonSchema

from handover import __version__
from handover.agents import every_agent
from handover.base.errors import CannotJudge, Refused
from handover.base.results import as_output
from handover.mcp import tools
from handover.mcp.fitting import as_text, fitted
from handover.mcp.place import where_the_session_is
from handover.operations.failures import Failure, Problem, Refusal, explained
from handover.operations.mcp import notes_may_be_on

_INSTRUCTIONS = (
    "Keeps unfinished work, as threads, from being lost between sessions. Call `boot` first, unless you were "
    "given its text. Record work with `open`, `update` and `close`, and end a session with `new`. "
    "An error's `fix` may be a shell command, whose flags are these tools' arguments."
)
_PATIENCE_SECONDS = 10


def serve() -> None:
    # The command line turns it off, which only a short life can afford.
    gc.enable()
    # A server outlives the session that started it, so the hooks must say which one is at work.
    for agent in every_agent().values():
        os.environ.pop(agent.session_variable or "", None)
    anyio.run(_serve)


async def _serve() -> None:
    # Operations change the whole process: its environment lends their lock, and they set its umask.
    one_at_a_time = anyio.CapacityLimiter(1)

    async def list_tools(_context: object, _page: object) -> types.ListToolsResult:
        return await anyio.to_thread.run_sync(_listing, limiter=one_at_a_time)

    async def call_tool(
        context: ServerRequestContext[Any, Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        roots = await _roots(context, call)
        if roots is None:
            return types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})
        answer = partial(_answer, call.name, call.arguments or {}, roots, dict(context.meta or {}))
        return await anyio.to_thread.run_sync(answer, limiter=one_at_a_time)

    server: Server[Any] = Server(
        "handover",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    # The SDK moves the protocol to descriptors of its own, so git and its hooks can't read or write it.
    async with stdio_server() as (requests, answers):
        await server.run(requests, answers, server.create_initialization_options())


async def _roots(
    context: ServerRequestContext[Any, Any], call: types.CallToolRequestParams
) -> list[str] | None:
    """The client's folders as they are now. None if the protocol has the client call again with them."""
    session, answer = context.session, (call.input_responses or {}).get("roots")
    if answer is None and session.client_capabilities and session.client_capabilities.roots:
        if not session.can_send_request:
            return None
        try:
            with suppress(MCPError), anyio.move_on_after(_PATIENCE_SECONDS):
                answer = await session.send_request(types.ListRootsRequest(), types.ListRootsResult)
        except ValidationError as error:  # One client gives bare paths, where the protocol has URLs
            given = (fault["input"] for fault in error.errors() if fault["loc"][-1:] == ("uri",))
            return [path for path in given if isinstance(path, str) and os.path.isabs(path)]
    roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
    return [url2pathname(urlsplit(str(root.uri)).path) for root in roots]


class _ShortSchema(GenerateJsonSchema):
    """A model reads these in every request, so they have no titles, and no null for what may be left out."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return super().default_schema(schema) if schema["default"] else self.generate_inner(schema["schema"])


def _listing() -> types.ListToolsResult:
    offered = tools.EVERY if notes_may_be_on() else tools.FOR_THREADS
    return types.ListToolsResult(tools=[_described(name, tool) for name, tool in offered.items()])


def _described(name: str, tool: type[tools.Tool]) -> types.Tool:
    schema = tool.model_json_schema(schema_generator=_ShortSchema)
    del schema["title"]
    description = schema.pop("description")
    # No tool loses words, since history or the result keeps what it replaces.
    hints = types.ToolAnnotations(
        read_only_hint=tool.only_reads, destructive_hint=False, open_world_hint=False
    )
    return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)


def _answer(
    name: str, arguments: dict[str, Any], roots: list[str], meta: dict[str, Any]
) -> types.CallToolResult:
    try:
        tool, agents = _checked(name, arguments), every_agent().values()
        for refusal in (
            () if tool.only_reads else filter(None, (a.why_it_may_not_write(meta) for a in agents))
        ):
            raise CannotJudge(*refusal)
        reported = roots or [folder for agent in agents for folder in agent.folders_of_call(meta)]
        with where_the_session_is(tool.directory, reported, writes=not tool.only_reads):
            return _as_result(tool.run(), None if getattr(tool, "full", False) else tool.way_to_all)
    except Refused as refused:
        return _as_result(Refusal(False, refused.findings), is_error=True)
    except (CannotJudge, OSError) as failure:
        error = explained(failure)
        return _as_result(Failure(Problem(error.message, error.mend)), is_error=True)


def _checked(name: str, arguments: dict[str, Any]) -> tools.Tool:
    if not (tool := tools.EVERY.get(name)):
        raise CannotJudge(f"there is no tool `{name}`", f"choose from: {', '.join(tools.EVERY)}")
    try:
        return tool.model_validate(arguments)
    except ValidationError as error:
        faults = (f"`{'.'.join(map(str, fault['loc']))}`: {fault['msg']}" for fault in error.errors())
        names = (field.alias or own for own, field in tool.model_fields.items())
        mend = f"`{name}` takes: {', '.join(names) or 'no arguments'}"
        raise CannotJudge("; ".join(faults), mend) from None


def _as_result(
    result: object, way_to_all: str | None = "`handover check` shows it all.", *, is_error: bool = False
) -> types.CallToolResult:
    text = as_text(fitted(as_output(result), way_to_all) if way_to_all else as_output(result))
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text)],
        structured_content=json.loads(text),
        is_error=is_error,
    )
