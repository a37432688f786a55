#!/bin/sh
# A gitvow provider: one JSON request on stdin, one JSON object on stdout.
# "yes" puts a finding on the card; "no" and "unknown" do not. Log to stderr.
#
#   gitvow ask gate_bearing path/to/file
#   gitvow ask route_gate /v2/refunds --path path/to/file
#   gitvow ask review_change

request=$(cat)

# field NAME [OBJECT] prints one string member of the request, or of a part of it.
field() {
	printf '%s\n' "${2:-$request}" | sed -nE 's/.*"'"$1"'": *"(([^"\\]|\\.)*)".*/\1/p' | sed -E 's/\\(.)/\1/g'
}

# quoted turns the first lines on stdin into JSON strings, with commas between them.
quoted() {
	head -n 8 | tr '\t' ' ' | tr -d '\000-\011\013-\037' | sed 's/[\\"]/\\&/g; s/.*/"&"/' | paste -sd, -
}

# answer says yes if there is evidence on stdin, one item a line, and else no.
answer() {
	evidence=$(quoted)
	if [ -n "$evidence" ]; then
		printf '{"answer":"yes","evidence":[%s]}\n' "$evidence"
	else
		echo '{"answer":"no"}'
	fi
}

# review prints a finding, on a line of its own, for each changed file that gains the words in $1.
review() {
	printf '%s\n' "$request" | awk '{ gsub(/[{]"path":/, "\n&"); print }' | sed 1d | grep -F -e "$1" | while IFS= read -r change; do
		path=$(field path "$change") file=$(field file "$change") old=$(field old_file "$change")
		case $path in .gitvow/*) continue ;; esac
		hits=$(diff "${old:-/dev/null}" "${file:-/dev/null}" | sed -n 's/^> //p' | grep -F -e "$1") || continue
		line=$(grep -nxF -e "$hits" "$file" | sed 's/:.*//; q')
		printf '{"path":%s,"line":%d,"title":"unfinished work","evidence":[%s]}\n' \
			"$(printf '%s\n' "$path" | quoted)" "$line" "$(printf '%s\n' "$hits" | quoted)"
	done
}

question=$(field question)
if [ "$question" = review_change ]; then # What should a person know about this commit?
	printf '{"findings":[%s]}\n' "$(review 'DO NOT COMMIT' | paste -sd, -)"
	exit
fi

subject=$(field subject)
path=$(field path)
# The file as it will be after the edit or commit. The working copy may differ.
file=$(field file)

case $path in
.gitvow/*) answer </dev/null && exit ;; # this file is full of the words that it looks for
esac

case $question in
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
