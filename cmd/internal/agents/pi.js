
export default function (pi) {
  const marker = process.env.AI_AGENT || "pi";
  let cards = Promise.resolve(); // calls run side by side, and their cards come one at a time

  async function send(event, ctx, more) {
    process.env.AI_AGENT = marker; // see user_bash
    const session = ctx.sessionManager.getSessionId();
    const answer = await hook(event, { session_id: session, cwd: ctx.cwd, mode: ctx.mode, ...more });
    if (answer.notice && ctx.hasUI) ctx.ui.notify(answer.notice, "warning");
    else if (answer.notice) console.error(answer.notice);
    return answer;
  }

  // choose returns the option that the person picks, if any.
  async function choose(ctx, { question, options }) {
    const colours = { "+": "toolDiffAdded", "-": "toolDiffRemoved" };
    const [title, ...body] = question.split("\n");
    const painted = body.map((line) => `\x1b[22m${ctx.ui.theme.fg(colours[line[0]] ?? "text", line)}`);
    const width = Math.max(...options.map(({ label }) => label.length));
    const rows = options.map(({ label, description }) => `${label.padEnd(width)}  ${description}`);
    const picked = await ctx.ui.select([title, ...painted].join("\n"), rows, { signal: ctx.signal });
    return options[rows.indexOf(picked)];
  }

  // showCard asks about a commit that has just stopped, and returns what the model is to be told.
  async function showCard(ctx) {
    let answer = await send("card", ctx);
    while (answer.questions) {
      const option = await choose(ctx, answer.questions[0]);
      const note = option?.note && (await ctx.ui.input(option.note, "", { signal: ctx.signal }));
      answer = await send("card", ctx, { nonce: answer.nonce, answer: option?.label ?? "", note });
    }
    return answer.context;
  }

  const callOf = (event) => ({ tool_name: event.toolName, tool_use_id: event.toolCallId, tool_input: event.input });

  pi.on("tool_call", async (event, ctx) => {
    const answer = await send("tool_call", ctx, callOf(event));
    let runs = answer.decision === "run";
    if (answer.decision === "ask") runs = (await choose(ctx, answer.questions[0]))?.allows === true;
    if (!runs) return { block: true, reason: answer.reason };
    remember(event.toolCallId, answer);
  });

  pi.on("tool_result", async (event, ctx) => {
    const words = await finish(event.toolCallId, () => send("tool_result", ctx, callOf(event)));
    // A commit that stops says who stopped it, however it was started.
    const mayHaveStopped = event.input?.command && event.content.some((part) => part.text?.includes("gitvow: "));
    if (mayHaveStopped && ctx.mode === "tui") {
      const show = () => showCard(ctx);
      cards = cards.then(show, show);
      words.push(await cards);
    }
    const added = words.filter(Boolean).map((text) => ({ type: "text", text: `\n${text}` }));
    if (added.length > 0) return { content: [...event.content, ...added], structuredContent: event.structuredContent };
  });

  // The person's own "!" command is not the agent's, so the marker goes until the agent's next event.
  pi.on("user_bash", (_, ctx) => {
    if (ctx.mode === "tui") delete process.env.AI_AGENT;
  });

  pi.on("before_agent_start", async (_, ctx) => {
    const { context } = await send("before_agent_start", ctx);
    if (context) return { message: { customType: "gitvow", content: context, display: false } };
  });

  for (const event of ["session_start", "agent_settled", "session_shutdown"]) {
    pi.on(event, async (_, ctx) => void (await send(event, ctx)));
  }
}
