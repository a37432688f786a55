#!/usr/bin/env node
// A gitvow provider: one JSON request on stdin, one JSON object on stdout.
// "yes" puts a finding on the card; "no" and "unknown" do not. Log to stderr.
//
//   gitvow ask gate_bearing path/to/file
//   gitvow ask route_gate /v2/refunds --path path/to/file
//   gitvow ask review_change

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const handlers = {
  // Does this file decide who may do what?
  gate_bearing(request) {
    const checks = lines(request).filter(({ text }) => /is_?admin|has_?role|has_?permission/i.test(text));
    return answer(checks.map(({ n, text }) => `line ${n}: ${text}`));
  },

  // Does this new route lack an authorization filter?
  route_gate(request) {
    const open = lines(request).filter(({ text }) => text.includes(request.subject) && !/auth/i.test(text));
    return answer(open.map(({ n, text }) => `no auth on line ${n}: ${text}`));
  },

  // Does anything still use this removed route?
  route_callers(request) {
    const grep = spawnSync("git", ["grep", "-IlFz", "-e", request.subject], { encoding: "utf8" });
    const users = grep.stdout.split("\0").filter((path) => path && path !== request.path);
    return answer(users.map((path) => `still used in ${path}`));
  },

  // What should a person know about this commit? Each change also has a "diff".
  review_change(request) {
    const findings = request.changes.flatMap((change) => {
      const before = new Set(lines(change, "old_file").map(({ text }) => text));
      return lines(change)
        .filter(({ text }) => text.includes("DO NOT COMMIT") && !before.has(text))
        .map(({ n, text }) => ({ path: change.path, line: n, title: "unfinished work", evidence: [text] }));
    });
    return { findings };
  },
};

// Numbers the lines of a file as it will be after the edit or commit. The working copy may differ.
function lines(change, side = "file") {
  if (!change[side] || change.path.startsWith(".gitvow/")) return []; // this file holds the words that it looks for
  return readFileSync(change[side], "utf8")
    .split("\n")
    .map((text, i) => ({ n: i + 1, text: text.trim() }));
}

function answer(evidence) {
  return { answer: evidence.length > 0 ? "yes" : "no", evidence: evidence.slice(0, 8) };
}

const request = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(handlers[request.question]?.(request) ?? { answer: "unknown" }));
