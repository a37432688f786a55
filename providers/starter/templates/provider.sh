#!/bin/sh
# A gitvow provider: one JSON request on stdin, one JSON object on stdout.
# "yes" puts a finding on the card; "no" and "unknown" do not. Log to stderr.
#
#   gitvow ask gate_bearing path/to/file
#   gitvow ask route_gate /v2/refunds --path path/to/file

request=$(cat)

# field NAME prints one string member of the request.
field() {
	printf '%s\n' "$request" | sed -nE 's/.*"'"$1"'": *"(([^"\\]|\\.)*)".*/\1/p' | sed -E 's/\\(.)/\1/g'
}

# answer says yes if there is evidence on stdin, one item a line, and else no.
answer() {
	evidence=$(head -n 8 | tr '\t' ' ' | tr -d '\000-\011\013-\037' | sed 's/[\\"]/\\&/g; s/.*/"&"/' | paste -sd, -)
	if [ -n "$evidence" ]; then
		printf '{"answer":"yes","evidence":[%s]}\n' "$evidence"
	else
		echo '{"answer":"no"}'
	fi
}

subject=$(field subject)
path=$(field path)
# The file as it will be after the edit or commit. The working copy may differ.
file=$(field file)

case $path in
.gitvow/*) answer </dev/null && exit ;; # this file is full of the words that it looks for
esac

case $(field question) in
gate_bearing) # Does this file decide who may do what?
	grep -InE 'is_?[aA]dmin|has_?[rR]ole|has_?[pP]ermission' "${file:-/dev/null}" | sed 's/:[[:space:]]*/: /; s/^/line /' | answer
	;;
route_gate) # Does this new route lack an authorization filter?
	grep -InF -e "$subject" "${file:-/dev/null}" | grep -iv auth | sed 's/:[[:space:]]*/: /; s/^/no auth on line /' | answer
	;;
route_callers) # Does anything still use this removed route?
	git grep -IlF -e "$subject" -- . ":(exclude,literal)${path:-.git}" | sed 's/^/still used in /' | answer
	;;
*)
	echo '{"answer":"unknown"}'
	;;
esac
