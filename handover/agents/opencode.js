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

// A project's copy of this file does nothing where the user has one too.
const SCOPE = import.meta.url.includes("/.opencode/") ? [] : ["--user"];

export const Handover = async ({ client, directory }) => {
  const bootLoads = new Map();
  const compacted = new Set();
  const seen = new Set();
  let lastHook = Promise.resolve();

  // One at a time, and in order. Where handover is not installed, there is no text.
  const hook = (name, session, more) => {
    const run = (done) => {
      const options = { cwd: directory, timeout: 30_000 };
      const child = execFile(
        "handover-hook",
        [name, "--agent", "opencode", ...SCOPE],
        options,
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

  // A subagent's work belongs to the session that started it.
  const rootOf = async (id) => {
    const parent = (await client.session.get({ path: { id } })).data?.parentID;
    return parent ? rootOf(parent) : id;
  };
  const isRoot = async (id) =>
    id && (seen.has(id) || (await rootOf(id)) === id);

  return {
    // The system prompt is not stored, so even a resumed session starts without the boot load.
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!(await isRoot(sessionID))) return;
      const source = compacted.delete(sessionID) ? "compact" : "clear";
      if (source === "compact" || !bootLoads.has(sessionID)) {
        bootLoads.set(sessionID, hook("session-start", sessionID, { source }));
      }
      const text = await bootLoads.get(sessionID);
      if (text) output.system.push(text);
    },

    "shell.env": async ({ sessionID }, output) => {
      if (sessionID) output.env.OPENCODE_SESSION_ID = await rootOf(sessionID);
    },

    // `opencode run` exits as the turn ends, so a tool's result is the last place that the model is sure to read.
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      if (!output) return;
      const texts = [
        await hook("file-touched", sessionID, { tool_input: args }),
        READING_TOOLS.has(tool) || !(await isRoot(sessionID))
          ? undefined
          : await hook("turn-end", sessionID),
      ];
      const text = texts.filter(Boolean).join("\n\n");
      if (!text) return;
      if (Array.isArray(output.content))
        output.content.push({ type: "text", text }); // from an MCP server
      else output.output += `\n\n${text}`;
    },

    event: async ({ event }) => {
      const session = event.properties?.sessionID;
      if (!seen.has(session)) return;
      if (event.type === "session.compacted") compacted.add(session);
      // Only to save the transcript: nothing may count as told, since the model would not see it.
      if (event.type === "session.idle")
        await hook("turn-end", session, { stop_hook_active: true });
    },

    dispose: () =>
      Promise.all([...seen].map((session) => hook("session-end", session))),
  };
};
