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
# views prints a file with a guard, which may be empty, and a limit.
views() {
	cat <<END
from django.contrib.auth.decorators import login_required


$1def refund_order(request, order_id):
    order = get_object_or_404(Order, pk=order_id)
    return refund(order, limit=$2)
END
}
guard='@login_required
'

ana git init -q -b refunds "$scratch/shop"
cd "$scratch/shop"
ana git config user.name Ana
ana git config user.email ana@example.test
mkdir -p orders .github/workflows .gitvow
echo '{"decisions": {"review": "all"}}' >.gitvow/policy.json
echo '/orders/ @shop/payments' >CODEOWNERS
cat >.github/workflows/ci.yml <<END
on: push
permissions:
  contents: read
END
mkdir auth
for n in $(seq 57); do echo "check$n = allauth.require($n)" >"auth/check$n.py"; done
for limit in 100 200 500; do
	views "$guard" $limit >orders/views.py
	ana git add -A
	ana GIT_AUTHOR_DATE=2026-09-02T12:00:00Z GIT_COMMITTER_DATE=2026-09-02T12:00:00Z git commit -q \
		-m "Refund up to $limit" -m 'Gitvow-Accepted: edit orders/views.py by ana scope=staging'
done
ana gitvow install --agent claude >/dev/null

views '' 500 >orders/views.py
sed 's/contents: read/contents: write/' .github/workflows/ci.yml >"$scratch/ci.yml"
mv "$scratch/ci.yml" .github/workflows/ci.yml
for n in $(seq 57); do echo "check$n = keyauth.require($n)" >"auth/check$n.py"; done
screen new-session -d -x 84 -y 22 -c "$PWD" 'git commit -am "Let support refund orders"'
await 'in 3 items'
screen send-keys a
await '1 of 3 answered'
screen capture-pane -e -p | "$scratch/bin/picture" -title 'git commit' >"$picture"
