
// opencode skips a plugin that exports anything but functions, or whose function throws.
export const Gitvow = async ({ client, directory }) => {
  let mode = process.argv.includes("run") ? "run" : "server";
  if (/worker\.[jt]s$/.test(process.argv[1])) mode = "tui";
  let config = {};
  const roots = new Map(); // for each session, the one that the person started
  const started = new Set();
  const working = new Set(); // the sessions whose model has made a call since they were last idle

  async function rootOf(id) {
    if (!roots.has(id)) {
      const session = await client.session.get({ path: { id } }).catch(() => ({}));
      const parent = session.data?.parentID;
      roots.set(id, parent ? await rootOf(parent) : id);
    }
    return roots.get(id);
  }

  async function send(event, id, more) {
    const root = await rootOf(id);
    const answer = await hook(event, {
      session_id: root,
      agent_id: root === id ? undefined : id,
      cwd: directory,
      mode,
      shell: config.shell,
      mcp_servers: Object.keys(config.mcp ?? {}),
      ...more,
    });
    if (answer.notice && mode === "run") {
      console.error(answer.notice);
    } else if (answer.notice) {
      client.tui.showToast({ body: { message: answer.notice, variant: "warning", duration: 20_000 } }).catch(() => {});
    }
    return answer;
  }

  const callOf = ({ tool, callID }, args) => ({ tool_name: tool, tool_use_id: callID, tool_input: args });

  return {
    config: async (loaded) => {
      config = loaded;
    },

    "tool.execute.before": async (input, { args }) => {
      working.add(input.sessionID);
      const answer = await send("tool.execute.before", input.sessionID, callOf(input, args));
      if (answer.decision !== "run") throw new Error(answer.reason);
      if (answer.questions) args.questions = answer.questions;
      remember(input.callID, answer);
    },

    "tool.execute.after": async (input, result) => {
      const words = await finish(input.callID, () =>
        send("tool.execute.after", input.sessionID, { ...callOf(input, input.args), tool_response: result.metadata }),
      );
      for (const text of words) {
        if (Array.isArray(result.content)) result.content.push({ type: "text", text }); // from an MCP server
        else result.output += `\n\n${text}`;
      }
    },

    "shell.env": async ({ sessionID }, { env }) => {
      // The person's own "!" command runs only while its session is idle.
      if (mode === "tui" && sessionID && !working.has(sessionID)) env.OPENCODE = "";
      else if (sessionID) env.GITVOW_OPENCODE_SESSION = await rootOf(sessionID);
    },

    "chat.message": async ({ sessionID }, { parts }) => {
      if ((await rootOf(sessionID)) !== sessionID) return;
      if (!started.has(sessionID)) {
        started.add(sessionID);
        await send("session.start", sessionID);
      }
      const { context } = await send("chat.message", sessionID);
      const last = parts.at(-1);
      if (!context || !last) return;
      const { id, messageID } = last;
      parts.push({ id: `${id}0`, messageID, sessionID, type: "text", synthetic: true, text: context });
    },

    event: async ({ event }) => {
      if (event.type !== "session.idle") return;
      const id = event.properties.sessionID;
      working.delete(id);
      if (started.has(id)) await send("session.idle", id);
    },
  };
};
