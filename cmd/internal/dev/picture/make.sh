#!/bin/sh
# Draws docs/card.svg from the real program's screen. Needs Go, git and tmux.
set -eu
cd "$(dirname "$0")/../../../.."
picture=$PWD/docs/card.svg
scratch=$(mktemp -d)
trap 'tmux -S "$scratch/tmux" kill-server 2>/dev/null || true; rm -rf "$scratch"' EXIT
go build -o "$scratch/bin/" ./cmd/gitvow ./cmd/gitvow-hook ./cmd/internal/dev/picture

# Everything runs in a scratch home, as a person, whoever started this script.
ana() {
	env -i HOME="$scratch" PATH="$scratch/bin:$PATH" LANG=C.UTF-8 TZ=UTC GIT_CONFIG_NOSYSTEM=1 "$@"
}
screen() { ana tmux -u -f /dev/null -S "$scratch/tmux" "$@"; }
await() {
	for _ in $(seq 100); do
		screen capture-pane -p 2>/dev/null | grep -q "$1" && return
		sleep 0.1
	done
	echo "the card never showed '$1'" >&2
	exit 1
}
authz() {
	cat >auth/authz.go <<END
package auth

// CanRefund reports whether a user may refund an order.
func CanRefund(u User, o Order) bool {
	if u.Suspended {
		return false
	}
	return u.Role $1 && o.Total < refundLimit
}
END
}

ana git init -q -b refunds "$scratch/shop"
cd "$scratch/shop"
ana git config user.name Ana
ana git config user.email ana@example.test
mkdir -p auth deploy .github/workflows .gitvow
echo '{"decisions": {"review": "all"}}' >.gitvow/policy.json
echo '/auth/ @shop/security' >CODEOWNERS
echo 'run: go test ./...' >.github/workflows/ci.yml
echo 'replicas: 2' >deploy/values-prod.yaml
for role in Owner Manager Admin; do
	authz "== $role"
	ana git add -A
	ana GIT_AUTHOR_DATE=2026-09-02T12:00:00Z GIT_COMMITTER_DATE=2026-09-02T12:00:00Z git commit -q \
		-m "Let the $role refund" -m 'Gitvow-Accepted: edit auth/authz.go by ana scope=staging'
done
ana gitvow install --agent claude >/dev/null

authz '!= Guest'
echo 'run: go test -race ./...' >.github/workflows/ci.yml
echo 'replicas: 3' >deploy/values-prod.yaml
screen new-session -d -x 84 -y 19 -c "$PWD" 'git commit -am "Let support refund orders"'
await '3 findings'
screen send-keys a
await '1 of 3 answered'
screen capture-pane -e -p | "$scratch/bin/picture" -title 'git commit' >"$picture"
