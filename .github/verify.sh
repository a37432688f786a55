#!/usr/bin/env bash
# The step of action.yml that runs gitvow verify, with the pull request's approvals.
set -euo pipefail

level=error
[[ ${WARN_ONLY:-} != true ]] || level=warning

# give_up MESSAGE ends a check that could not be made.
give_up() {
  echo "::$level title=gitvow::$1"
  [[ $level == warning ]]
  exit
}

# quoting COMMAND... runs what quotes commit messages or the forge, whose text must not act as workflow commands.
quoting() {
  local resume status=0
  resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "::stop-commands::$resume"
  "$@" 2>&1 || status=$?
  echo "::$resume::"
  return $status
}

TARGET=${TARGET:-}
TARGET=${TARGET#refs/heads/}
# A merge group's own base may be an entry ahead of it, whose policy has not been merged.
BASE=${BASE:-${BASE_BRANCH:+origin/${BASE_BRANCH#refs/heads/}}}
[[ -n $BASE ]] || give_up "This event has no pull request, so the gitvow action needs its 'base' input."

approvals=$RUNNER_TEMP/gitvow-approvals.json
annotations=$RUNNER_TEMP/gitvow-annotations.txt
: >"$annotations"

# The checkout need not keep credentials: gh lends git the token, for this function only.
ask_forge() (
  export GH_HOST=${GITHUB_SERVER_URL#*://} GH_ENTERPRISE_TOKEN=$GH_TOKEN
  export GH_REPO=$GH_HOST/$GITHUB_REPOSITORY
  export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=credential.helper GIT_CONFIG_VALUE_0='!gh auth git-credential'
  # A fork's commit is not among the branches of a checkout.
  git cat-file -e "$HEAD^{commit}" 2>/dev/null || git fetch --quiet --no-tags --end-of-options origin "$HEAD" || exit
  if [[ ${AGENTS_ONLY:-} == true ]]; then
    git fetch --quiet --no-tags origin '+refs/notes/ai*:refs/notes/ai*' || exit
  fi
  which=(--pull "${PULL_REQUEST:-0}")
  [[ -z ${QUEUE:-} ]] || which=(--queue "${QUEUE#refs/heads/}")
  gitvow approvals --forge github --base "$BASE" --head "$HEAD" "${which[@]}" >"$approvals"
)
quoting ask_forge ||
  give_up "The approvals could not be read, and the log says why. The job needs 'pull-requests: read', and a checkout with 'fetch-depth: 0'."
unset GH_TOKEN # providers have no use for it

flags=(--base "$BASE" --head "$HEAD" --target "$TARGET" --approvals "$approvals" --org-policy "${ORG_POLICY:-}"
  "--agents-only=${AGENTS_ONLY:-false}" "--allow-unsealed=${ALLOW_UNSEALED:-false}" "--providers=${PROVIDERS:-false}")

summarise() {
  gitvow report "${flags[@]}" --markdown >>"$GITHUB_STEP_SUMMARY" || return
  if $squash_drops_trailers; then
    printf '\n#### To keep through a squash merge\n\n' >>"$GITHUB_STEP_SUMMARY"
    gitvow report "${flags[@]}" --decisions-summary | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
  fi
}
squash_drops_trailers=false
if [[ -n ${PULL_REQUEST:-} ]] && grep -q '^  "squash_drops_trailers": true' "$approvals"; then
  squash_drops_trailers=true
  echo "::warning title=gitvow::A squash merge here drops the commits' messages, and with them the trailers." \
    "Set the default squash message to include commit details, or paste 'gitvow report --decisions-summary' (in this job's summary) into it."
fi
quoting summarise || give_up "The check could not be made, and the log says why."

status=0
quoting gitvow verify "${flags[@]}" "--warn-only=${WARN_ONLY:-false}" --annotations "$annotations" || status=$?
cat "$annotations"
exit $status
