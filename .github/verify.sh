#!/usr/bin/env bash
# The step of action.yml that runs gitvow verify, with the pull request's approvals.
set -euo pipefail

if [[ -z ${BASE:-} ]]; then
  echo "::error::This event has no pull request, so the gitvow action needs its 'base' input."
  exit 1
fi

# Anyone can review a public pull request, so only those who may push count.
# shellcheck disable=SC2016 # the variables are GraphQL's and jq's
query='query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    squashMergeAllowed
    squashMergeCommitMessage
    pullRequest(number: $number) {
      author { login }
      commits(last: 1) { nodes { commit { author { user { login } } } } }
      latestOpinionatedReviews(first: 100, writersOnly: true) {
        nodes { author { login } commit { oid } submittedAt state }
      }
    }
  }
}'
# The squash setting on one line, then each review that is not by an author.
# shellcheck disable=SC2016
filter='.data.repository
  | (if .squashMergeAllowed then .squashMergeCommitMessage else "OFF" end),
    (.pullRequest
      | [.author.login, .commits.nodes[].commit.author.user.login] as $authors
      | .latestOpinionatedReviews.nodes[]
      | select([.author.login] - $authors != [])
      | {login: .author.login, commit: .commit.oid, time: .submittedAt, state}
      | tojson)'

reviews=$RUNNER_TEMP/gitvow-reviews.json
squash=OFF
: >"$reviews"
if [[ -n ${PULL_REQUEST:-} ]]; then
  if forge=$(gh api graphql -f query="$query" --jq "$filter" \
    -f owner="${GITHUB_REPOSITORY%/*}" -f name="${GITHUB_REPOSITORY#*/}" -F number="$PULL_REQUEST"); then
    squash=${forge%%$'\n'*}
    tail -n +2 <<<"$forge" >"$reviews"
  else
    echo "::warning title=gitvow::The reviews could not be read, so no approval counts. Give the job 'pull-requests: read'."
  fi
fi
unset GH_TOKEN # providers have no use for it

case $squash in
PR_BODY)
  echo "::warning title=gitvow::A squash merge here keeps only the description, and would drop the trailers." \
    "Paste 'gitvow report --decisions-summary' (in this job's summary) into it, or set the default squash message to include commit details."
  ;;
BLANK)
  echo "::warning title=gitvow::A squash merge here keeps only the title, and would drop the trailers." \
    "Set the default squash message to include commit details, or paste 'gitvow report --decisions-summary' (in this job's summary) when you merge."
  ;;
esac

flags=(--base "$BASE" --head "$HEAD" --target "${TARGET:-}" --approvals "$reviews"
  "--agents-only=${AGENTS_ONLY:-false}" "--allow-unsealed=${ALLOW_UNSEALED:-false}" "--providers=${PROVIDERS:-false}")

# What follows quotes commit messages, which must not act as workflow commands.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
trap 'echo "::$resume::"' EXIT

gitvow report "${flags[@]}" --markdown >>"$GITHUB_STEP_SUMMARY"
if [[ $squash == PR_BODY || $squash == BLANK ]]; then
  {
    printf '\n#### To keep through a squash merge\n\n'
    gitvow report "${flags[@]}" --decisions-summary | sed 's/^/    /'
  } >>"$GITHUB_STEP_SUMMARY"
fi
gitvow verify "${flags[@]}"
