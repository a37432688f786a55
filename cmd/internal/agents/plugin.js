
import { execFile } from "node:child_process";

// The hook gives up by itself after 50 seconds.
const limits = { timeout: 60_000, maxBuffer: 16 << 20, windowsHide: true };

// hook sends gitvow one event, and resolves to its answer. Whatever goes wrong, the answer is a refusal.
function hook(event, payload) {
  return new Promise((resolve) => {
    const refuse = (why) => {
      const reason = `${notRun}\n${why}`;
      resolve({ decision: "deny", reason, notice: reason });
    };
    try {
      const child = execFile(command[0], [...command.slice(1), event], limits, (error, stdout, stderr) => {
        if (error) return refuse(stderr.trim() || error.message);
        try {
          resolve({ decision: "deny", reason: "gitvow gave no decision.", ...JSON.parse(stdout) });
        } catch {
          refuse("Its answer could not be read.");
        }
      });
      child.stdin.on("error", () => {}); // a hook that stops reading says why in its answer
      child.stdin.end(JSON.stringify(payload));
    } catch (error) {
      refuse(error.message);
    }
  });
}

// running holds the answer to each call that may run, until its result comes.
const running = new Map();

// remember keeps an answer only if the call's result has need of it.
function remember(id, answer) {
  if (answer.after || answer.context) running.set(id, answer);
}

// finish returns what the model is to be told with a call's result. It runs after only if the hook has asked for that.
async function finish(id, after) {
  const before = running.get(id) ?? {};
  running.delete(id);
  const answer = before.after ? await after() : {};
  return [before.context, answer.context].filter(Boolean);
}
