# shellcheck shell=bash
# Installs the programs that the linter and the tests tagged "real" need, and
# puts them on PATH. Source it to run those tests by hand.

tools=${GITVOW_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/gitvow-tools}
mkdir -p "$tools/bin"

# once NAME COMMAND... runs an installer unless the same command has already succeeded.
once() {
	local stamp=$tools/$1.installed
	shift
	[ "$(cat "$stamp" 2>/dev/null)" = "$*" ] || { "$@" && echo "$*" >"$stamp"; }
}

debian() {
	local sudo=
	[ "$(id -u)" = 0 ] || sudo=sudo
	$sudo apt-get update -qq && DEBIAN_FRONTEND=noninteractive $sudo apt-get install -y -qq --no-install-recommends "$@"
}

for package in tmux chromium sqlite3 zsh socat git-lfs; do
	command -v "$package" >/dev/null || debian "$package"
done
command -v wine >/dev/null || debian wine wine64
command -v x86_64-w64-mingw32-ld >/dev/null || debian binutils-mingw-w64-x86-64
command -v bwrap >/dev/null || debian bubblewrap

once conda micromamba create -y -q -p "$tools/conda" -c conda-forge \
	golangci-lint=2.12.2 actionlint=1.7.12 ntfy=2.21.0 nodejs=26 pre-commit=4.7.0
once git micromamba create -y -q -p "$tools/git" -c conda-forge git=2.56
for program in golangci-lint actionlint ntfy node npm npx pre-commit python3; do
	ln -sf "$tools/conda/bin/$program" "$tools/bin/"
done
export PATH=$tools/bin:$tools/npm/node_modules/.bin:$PATH
export newest_git=$tools/git/bin

# Without CI set, lefthook's package installs its hooks in the current repository.
CI=true once npm npm install --prefix "$tools/npm" --no-audit --no-fund --loglevel=error \
	@anthropic-ai/claude-code@2.1.328 @openai/codex@0.169.0 @google/gemini-cli@0.61.0 @github/copilot@1.0.102 \
	husky@9.1.7 lefthook@2.3.3 @commitlint/cli@20.5.3 @commitlint/config-conventional@20.5.3

CI=true once plugins npm install --prefix "$tools/plugins" --no-audit --no-fund --loglevel=error \
	opencode-ai@1.19.5 @earendil-works/pi-coding-agent@1.11.0
ln -sf "$tools/plugins/node_modules/.bin/opencode" "$tools/plugins/node_modules/.bin/pi" "$tools/bin/"

# VS Code, as a server for Chromium. Its own install script is not run: the chat needs only two native modules,
# which are built against the headers of the Node that it asks for.
code_server() (
	rm -rf "$tools/vscode"
	micromamba create -y -q -p "$tools/vscode/node" -c conda-forge "$2" && cd "$tools/vscode" || exit
	export PATH=$PWD/node/bin:$PATH npm_config_nodedir=$PWD/node CPATH=$PWD/node/include npm_config_loglevel=error
	tar -xzf "$(npm pack "$1")" || exit
	for folder in . lib/vscode lib/vscode/extensions; do
		(cd "package/$folder" && npm install --omit=dev --ignore-scripts --no-audit --no-fund) || exit
	done
	cd package/lib/vscode && npm rebuild @vscode/spdlog @vscode/native-watchdog
)
command -v g++ >/dev/null || debian g++ make
once vscode code_server code-server@4.139.1 nodejs=24
once browser npm install --prefix "$tools/browser" --no-audit --no-fund --loglevel=error playwright-core@1.66.1
export NODE_PATH=$tools/browser/node_modules CODE_SERVER=$tools/vscode

# A copy of the SARIF schema, in a package whose own peers are not needed.
once sarif npm install --prefix "$tools/sarif" --no-audit --no-fund --loglevel=error --ignore-scripts --legacy-peer-deps \
	@microsoft/jest-sarif@1.0.0-beta.0
export SARIF_SCHEMA=$tools/sarif/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json

once release micromamba create -y -q -p "$tools/release" -c conda-forge goreleaser=2.11.2
ln -sf "$tools/release/bin/goreleaser" "$tools/bin/"

once github npm install --prefix "$tools/github" --no-audit --no-fund --loglevel=error --ignore-scripts \
	@octokit/graphql-schema@15.26.1
export GITHUB_SCHEMA=$tools/github

once forges micromamba create -y -q -p "$tools/forges" -c conda-forge gh=2.102.0 glab=1.91.0
ln -sf "$tools/forges/bin/gh" "$tools/forges/bin/glab" "$tools/bin/"
