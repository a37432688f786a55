#!/usr/bin/env python3
"""A gitvow provider: one JSON request on stdin, one JSON object on stdout.

"yes" puts a finding on the card; "no" and "unknown" do not. Log to stderr.

    gitvow ask gate_bearing path/to/file
    gitvow ask route_gate /v2/refunds --path path/to/file
    gitvow ask review_change
"""

import json
import re
import subprocess
import sys


def gate_bearing(request):
    """Does this file decide who may do what?"""
    check = re.compile(r"is_?admin|has_?role|has_?permission", re.IGNORECASE)
    return answer([f"line {n}: {text}" for n, text in lines(request) if check.search(text)])


def route_gate(request):
    """Does this new route lack an authorization filter?"""
    uses = [(n, text) for n, text in lines(request) if request["subject"] in text]
    return answer([f"no auth on line {n}: {text}" for n, text in uses if "auth" not in text.lower()])


def route_callers(request):
    """Does anything still use this removed route?"""
    grep = subprocess.run(["git", "grep", "-IlFz", "-e", request["subject"]], stdout=subprocess.PIPE, check=False)
    users = grep.stdout.decode(errors="replace").split("\0")[:-1]
    return answer([f"still used in {path}" for path in users if path != request["path"]])


def review_change(request):
    """What should a person know about this commit? Each change also has a "diff"."""
    findings = []
    for change in request["changes"]:
        before = {text for _, text in lines(change, "old_file")}
        for n, text in lines(change):
            if "DO NOT COMMIT" in text and text not in before:
                findings.append({"path": change["path"], "line": n, "title": "unfinished work", "evidence": [text]})
    return {"findings": findings}


def lines(change, side="file"):
    """Number the lines of a file as it will be after the edit or commit. The working copy may differ."""
    if side not in change or change["path"].startswith(".gitvow/"):  # this file holds the words that it looks for
        return []
    with open(change[side], encoding="utf-8", errors="replace") as file:
        return [(n, text.strip()) for n, text in enumerate(file, 1)]


def answer(evidence):
    return {"answer": "yes" if evidence else "no", "evidence": evidence[:8]}


def main():
    request = json.load(sys.stdin.buffer)
    handlers = {handler.__name__: handler for handler in (gate_bearing, route_gate, route_callers, review_change)}
    handler = handlers.get(request["question"])
    print(json.dumps(handler(request) if handler else {"answer": "unknown"}))


if __name__ == "__main__":
    main()
