// Runs handover-hook for opencode. `handover install --agent opencode` writes this file whole, so don't edit it.
import { execFile } from "node:child_process";

// These change nothing that a hook judges.
const READING_TOOLS = new Set([
  "read",
  "glob",
  "grep",
  "list",
  "webfetch",
  "websearch",
  "skill",
]);

// Each event has one name in opencode 1, and others in opencode 2.
const COMPACTED = /^session\.(compacted|compaction\.ended)$/;
const IDLE = /^session\.(idle|execution\.(succeeded|failed|interrupted))$/;

// A project's copy of this file does nothing where the user has one too.
const IS_USERS = !import.meta.url.includes("/.opencode/");

// What both versions of opencode need.
function hooks(version, directory, parentOf) {
  const bootLoads = new Map();
  const compacted = new Set();
  const seen = new Set();
  let lastHook = Promise.resolve();

  // One at a time, and in order. Where handover is not installed, there is no text.
  const hook = (name, session, more) => {
    const run = (done) => {
      const env = { ...process.env, HANDOVER_OPENCODE_VERSION: version };
      const child = execFile(
        "handover-hook",
        [name, "--agent", "opencode", ...(IS_USERS ? ["--user"] : [])],
        { cwd: directory, env, timeout: 30_000 },
        (_, out) => done(out),
      );
      child.stdin.on("error", () => {});
      child.stdin.end(
        JSON.stringify({ session_id: session, cwd: directory, ...more }),
      );
    };
    if (name !== "file-touched") seen.add(session); // which a subagent gets too
    lastHook = lastHook
      .then(() => new Promise(run))
      .then((out) => JSON.parse(out).text)
      .catch(() => {});
    return lastHook;
  };

  const isRoot = async (id) => id && (seen.has(id) || !(await parentOf(id)));

  return {
    // The system prompt is not stored, so even a resumed session starts without the boot load.
    async bootLoad(session) {
      if (!(await isRoot(session))) return;
      const source = compacted.delete(session) ? "compact" : "clear";
      if (source === "compact" || !bootLoads.has(session)) {
        bootLoads.set(session, hook("session-start", session, { source }));
      }
      return bootLoads.get(session);
    },

    // `opencode run` exits as the turn ends, so a tool's result is the last place that the model is sure to read.
    async afterTool(session, tool, input) {
      const texts = [
        await hook("file-touched", session, { tool_input: input }),
      ];
      if (!READING_TOOLS.has(tool) && (await isRoot(session)))
        texts.push(await hook("turn-end", session));
      return texts.filter(Boolean).join("\n\n");
    },

    async onEvent(type, session) {
      if (!seen.has(session)) return;
      if (COMPACTED.test(type)) compacted.add(session);
      // Only to save the transcript: nothing may count as told, since the model would not see it.
      if (IDLE.test(type))
        await hook("turn-end", session, { stop_hook_active: true });
    },

    end: () =>
      Promise.all([...seen].map((session) => hook("session-end", session))),
  };
}

// opencode 1 calls this.
async function server({ client, directory }) {
  const parentOf = async (id) =>
    (await client.session.get({ path: { id } })).data?.parentID;
  const handover = hooks("1", directory, parentOf);

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const text = await handover.bootLoad(sessionID);
      if (text) output.system.push(text);
    },

    // opencode 2 sets this itself.
    "shell.env": async ({ sessionID }, output) => {
      if (sessionID) output.env.OPENCODE_SESSION_ID = sessionID;
    },

    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const text = output && (await handover.afterTool(sessionID, tool, args));
      if (!text) return;
      if (Array.isArray(output.content))
        output.content.push({ type: "text", text }); // from an MCP server
      else output.output += `\n\n${text}`;
    },

    event: ({ event }) =>
      handover.onEvent(event.type, event.properties?.sessionID),

    dispose: handover.end,
  };
}

// opencode 2 calls this.
async function setup({ event, location, session, tool }) {
  const parentOf = async (id) =>
    (await session.get({ sessionID: id })).parentID;
  const handover = hooks("2", location.directory, parentOf);

  await session.hook("context", async ({ sessionID, system }) => {
    const text = await handover.bootLoad(sessionID);
    if (text) system.push({ type: "text", text });
  });

  // `execute` runs a script. The tools that it calls share its id, and the model doesn't see their results.
  const scripts = new Set();
  await tool.hook("execute.before", (call) => {
    if (call.tool === "execute") scripts.add(call.id);
  });
  await tool.hook("execute.after", async (call) => {
    if (call.tool === "execute") scripts.delete(call.id);
    if (!call.result || scripts.has(call.id)) return;
    const text = await handover.afterTool(
      call.sessionID,
      call.tool,
      call.input,
    );
    if (text)
      call.result.content = [...call.result.content, { type: "text", text }];
  });

  const listen = async () => {
    for await (const { type, data } of event.subscribe())
      handover.onEvent(type, data?.sessionID);
  };
  listen().catch(() => {});

  return handover.end;
}

// opencode 2 refuses a second plugin with the same id.
export default { id: IS_USERS ? "handover.user" : "handover", server, setup };
