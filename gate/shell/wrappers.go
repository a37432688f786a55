package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/argv"
)

// wrapper describes a program that runs the command given in its arguments.
type wrapper struct {
	tools   argv.Names
	verbs   [2]argv.Names // the subcommands that do so
	valued  argv.Names    // its options that take a value
	skip    int           // operands before the command
	code    argv.Names    // options whose value is shell code
	chdir   argv.Names    // options that name the directory to run in
	inert   argv.Names    // options with which nothing is run
	shell   argv.Names    // options that, with no command, start a shell on its input; "*" if it always does
	only    argv.Names    // if set, the only programs that it is known to run
	joins   bool          // the command is joined and handed to a shell
	dashes  bool          // the command follows "--", if that is there
	fetches bool          // the program is a package, perhaps with a version
	acts    bool          // it does something of its own besides
	place   Place
}

const (
	containerExec argv.Names = "-e --env --env-file -u --user -w --workdir --detach-keys --index"
	containerRun             = containerExec + " -v --volume --mount --name -p --publish --network --net --entrypoint --platform -l --label " +
		"-m --memory --cpus --gpus -h --hostname --add-host --cap-add --cap-drop --device --dns --restart --pull --tmpfs --ulimit " +
		"--security-opt --shm-size --volumes-from --pid --ipc --userns --group-add --log-driver --log-opt --expose --link --runtime -a --attach"
	uvRun argv.Names = "-w --with --with-editable --with-requirements -p --python --from --package --extra --group --only-group --no-group " +
		"--env-file --directory --project --index --index-url --spec"
)

var wrappers = []wrapper{
	{tools: "env", valued: "-u --unset -C --chdir -S --split-string -P -a", chdir: "-C --chdir", code: "-S --split-string"},
	{tools: "sudo doas run0 pkexec gsudo", valued: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U",
		chdir: "-D --chdir", inert: "-l --list -e --edit -V -K", shell: "-s -i --shell --login"},
	{tools: "su runuser sg", valued: "-c --command -s --shell -g --group -G -u --user", code: "-c --command", shell: "*", skip: 1, dashes: true},
	{tools: "command", inert: "-v -V"},
	{tools: "builtin nohup setsid unbuffer chronic busybox toybox noglob nocorrect fakeroot eatmydata torsocks cross-env valgrind corepack"},
	{tools: "coproc {"}, // as Zsh has them
	{tools: "exec", valued: "-a"},
	{tools: "time", valued: "-f --format -o --output"},
	{tools: "nice", valued: "-n --adjustment"},
	{tools: "ionice", valued: "-c --class -n --classdata", inert: "-p"},
	{tools: "stdbuf", valued: "-i -o -e"},
	{tools: "caffeinate", valued: "-t -w"},
	{tools: "xcrun", valued: argv.LongOnly + "--sdk --toolchain", inert: "-f --f --find"},
	{tools: "sandbox-exec", valued: "-f -n -p -D"},
	{tools: "arch firejail unshare prlimit"},
	{tools: "proxychains proxychains4", valued: "-f"},
	{tools: "timeout", valued: "-s --s[ignal] -k --k[ill-after]", skip: 1},
	{tools: "taskset chrt chroot gosu su-exec faketime repeat", skip: 1},
	{tools: "flock", valued: "-w --timeout -E -c --command", code: "-c --command", skip: 1},
	{tools: "strace ltrace", valued: "-o -e -p -s -u -E -P", acts: true},
	{tools: "nsenter", valued: "-t --target"},
	{tools: "xvfb-run", valued: "-n -s --server-args -e -f"},
	{tools: "systemd-run", valued: "-u --unit -p --property -E --setenv --uid --on-calendar --on-active", acts: true},
	{tools: "script", valued: "-c --command", code: "-c --command", skip: 1, acts: true},
	{tools: "watch", valued: "-n --interval", joins: true},
	{tools: "entr"},
	{tools: "watchexec", valued: "-w --watch -e --exts -i --ignore -f --filter", joins: true},
	{tools: "hyperfine", valued: "-w --warmup -r --runs -p --prepare -n --export-json --export-markdown", code: "-p --prepare", joins: true, acts: true},
	{tools: "at batch", valued: "-q -t", shell: "*", skip: 9, inert: "-l -c -r -d"},
	{tools: "tmux", verbs: [2]argv.Names{"new new-session new-window neww split-window splitw run-shell run send-keys"}, valued: "-s -n -c -t -x -y -e -L -S -l -F", joins: true, acts: true},
	{tools: "screen", valued: "-S -c -t -p", inert: "-X -r -x", acts: true},
	{tools: "sshpass", valued: "-p -f -d -P"},

	{tools: "npx bunx pnpx", valued: "-p --package -c --call -w --workspace --prefix", code: "-c --call", fetches: true},
	{tools: "npm pnpm yarn bun", verbs: [2]argv.Names{"exec x dlx"}, valued: "-p --package -c --call -w --workspace", code: "-c --call", chdir: "-C --dir --cwd --prefix", fetches: true},
	{tools: "pnpm yarn bun", chdir: "-C --dir --cwd", acts: true,
		only: "rimraf prisma lerna changeset semantic-release vercel netlify wrangler firebase supabase cdk " +
			"serverless sls sst drizzle-kit vsce " +
			"knex sequelize sequelize-cli typeorm payload mikro-orm tsx ts-node node dotenv turbo nx"},
	{tools: "sail ddev lando", only: "artisan php drush wp mysql psql", acts: true, place: Container},
	{tools: "uvx", valued: uvRun, fetches: true},
	{tools: "uv", verbs: [2]argv.Names{"tool", "run"}, valued: uvRun, fetches: true},
	{tools: "uv pipx", verbs: [2]argv.Names{"run"}, valued: uvRun, chdir: "--directory", fetches: true},
	{tools: "poetry pipenv pdm hatch rye pixi devbox", verbs: [2]argv.Names{"run"}, valued: "-e --environment"},
	{tools: "conda mamba micromamba", verbs: [2]argv.Names{"run"}, valued: "-n --name -p --prefix --cwd", chdir: "--cwd"},
	{tools: "bundle rbenv pyenv asdf nvm fnm composer opam stack", verbs: [2]argv.Names{"exec"}},
	{tools: "mise rtx", verbs: [2]argv.Names{"exec x"}, valued: "-c --command", code: "-c --command", dashes: true},
	{tools: "direnv", verbs: [2]argv.Names{"exec"}, skip: 1},
	{tools: "aws-vault chamber", verbs: [2]argv.Names{"exec"}, skip: 1, dashes: true},
	{tools: "doppler op infisical dotenvx railway", verbs: [2]argv.Names{"run"}, valued: "--command", code: "--command", dashes: true},
	{tools: "dotenv", verbs: [2]argv.Names{"run"}, valued: "-f", dashes: true},
	{tools: "dotenv env-cmd", valued: "-e -f -v", dashes: true},
	{tools: "nix-shell", valued: "--run --command", code: "--run --command", skip: 99},
	{tools: "nix", verbs: [2]argv.Names{"develop shell"}, skip: 99},

	{tools: "ssh autossh", valued: argv.SSHValued, skip: 1, joins: true, shell: "*", inert: "-N -G -V", place: Host},
	{tools: "gcloud", verbs: [2]argv.Names{"compute", "ssh"}, valued: "--command --zone --project", code: "--command", skip: 1, dashes: true, joins: true, place: Host},
	{tools: "vagrant", verbs: [2]argv.Names{"ssh"}, valued: "-c --command", code: "-c --command", skip: 9, place: Container},
	{tools: "fly flyctl", verbs: [2]argv.Names{"ssh", "console"}, valued: "-C --command -a --app", code: "-C --command", skip: 9, place: Host},
	{tools: "heroku", verbs: [2]argv.Names{"run"}, valued: "-a --app -r --remote", joins: true, place: Throwaway},
	{tools: "kubectl oc k", verbs: [2]argv.Names{"exec rsh debug"}, valued: argv.KubectlGlobals + " -c --container", skip: 1, dashes: true, acts: true, place: Container},
	{tools: "kubectl oc k", verbs: [2]argv.Names{"run"}, skip: 99, dashes: true, acts: true, place: Throwaway},
	{tools: "microk8s minikube k3s", only: "kubectl helm", acts: true},
	{tools: "docker podman nerdctl docker-compose podman-compose", verbs: [2]argv.Names{"exec"}, valued: containerExec, chdir: "-w --workdir", skip: 1, place: Container},
	{tools: "docker podman nerdctl", verbs: [2]argv.Names{"compose container", "exec"}, valued: containerExec, chdir: "-w --workdir", skip: 1, place: Container},
	{tools: "docker podman nerdctl docker-compose podman-compose", verbs: [2]argv.Names{"run"}, valued: containerRun, chdir: "-w --workdir", skip: 1, acts: true, place: Throwaway},
	{tools: "docker podman nerdctl", verbs: [2]argv.Names{"compose container", "run"}, valued: containerRun, chdir: "-w --workdir", skip: 1, acts: true, place: Throwaway},
	{tools: "adb", verbs: [2]argv.Names{"shell exec-out"}, valued: "-s -t -H -P", joins: true, place: Host},
	{tools: "lxc incus multipass", verbs: [2]argv.Names{"exec"}, skip: 1, dashes: true, place: Container},
}

// unwrap follows the command that a wrapper starts, if the program is one.
func (r *reader) unwrap(in *invocation) (stream, bool) {
	for i := range wrappers {
		w := &wrappers[i]
		if !strings.Contains(string(w.tools), in.tool) || !w.tools.Has(in.tool) {
			continue
		}
		if o, ok := w.parse(in); ok && !o.Has(w.inert) && !o.Has("--help --version") {
			var out stream
			if w.place == Here {
				out = r.wrapped(w, *in, o)
			} else {
				out = r.subshell(func() stream { return r.wrapped(w, *in, o) })
			}
			if w.acts {
				r.emitted(in).Wrapper = false
			}
			return out, true
		}
	}
	return stream{}, false
}

// These stand among a wrapper's options for words that are none.
const (
	composeVerb    = "compose"
	skippedOperand = "operand" // such as a host, an image or a service
)

// unknownDir is the folder in which a container starts.
const unknownDir = "$PWD"

// parse returns the wrapper's own options, with the command as the operands.
func (w *wrapper) parse(in *invocation) (argv.Options, bool) {
	globals, _ := argv.GlobalOptions(in.tool)
	args := in.args()
	var given []argv.Option
	for _, verb := range w.verbs {
		if verb == "" {
			break
		}
		o := argv.Leading(args, globals+" "+w.valued)
		if !verb.Has(o.Operand(0)) {
			return argv.Options{}, false
		}
		args, given = o.Operands[1:], append(given, o.Given...)
		if o.Operand(0) == "compose" {
			globals, given = argv.ComposeGlobals, append(given, argv.Option{Name: composeVerb})
		}
	}
	if w.only != "" {
		o := argv.Leading(args, globals)
		return o, w.only.Has(o.Operand(0))
	}
	marks := argv.Names("--")
	if in.tool == "nix" {
		marks = "-c --command"
	}
	takesMark := w.dashes || in.tool == "nix"
	if at := slices.IndexFunc(args, func(arg argv.Word) bool { return marks.Has(arg.Text) }); at >= 0 && takesMark {
		return argv.Options{Given: append(given, argv.Split(args[:at], w.valued).Given...), Operands: args[at+1:]}, true
	}
	for skipped := 0; ; skipped++ {
		o := argv.Leading(args, w.valued)
		given = append(given, o.Given...)
		if o.Operand(0) == "-" && argv.Names("env su").Has(in.tool) {
			skipped--
		} else if skipped >= w.skip || len(o.Operands) == 0 {
			return argv.Options{Given: given, Operands: o.Operands}, true
		}
		if tool := imageProgram(o.Operand(0)); tool != "" && w.place == Throwaway {
			given = append([]argv.Option{{Name: "--entrypoint", Value: argv.Word{Text: tool}}}, given...)
		}
		args, given = o.Operands[1:], append(given, argv.Option{Name: skippedOperand, Value: o.Operands[0]})
	}
}

// imageProgram returns the tool that a well-known image runs with its arguments, or "".
func imageProgram(image string) string {
	name, _, _ := strings.Cut(path.Base(image), ":")
	switch name {
	case "terraform", "pulumi", "kubectl", "helm":
		return name
	case "opentofu":
		return "tofu"
	case "aws-cli":
		return "aws"
	}
	return ""
}

func (r *reader) wrapped(w *wrapper, in invocation, o argv.Options) stream {
	if w.place == Throwaway || w.place == Container {
		outside := in
		defer r.mapMounts(&outside, o, len(r.commands))
	}
	if w.place != Here {
		r.leave(&in, w.place)
	}
	if dir, ok := o.Value(w.chdir); ok {
		in.Dir = in.Abs(dir)
	}
	args := o.Operands
	if entry, ok := o.Value("--entrypoint"); ok {
		args = append([]argv.Word{entry}, args...)
	}
	in.Assigns = slices.Clip(in.Assigns)
	for ; len(args) > 0 && !w.joins; args = args[1:] {
		name, value, ok := strings.Cut(args[0].Text, "=")
		if !ok || !syntax.ValidName(name) {
			break
		}
		in.Assigns = append(in.Assigns, Assign{name, args[0].With(value)})
	}
	code, hasCode := o.Value(w.code)
	switch {
	case hasCode && in.tool == "env":
		return r.shellCode(&in, Join([]argv.Word{code, quoted(args)}, " "))
	case hasCode && w.joins:
		return r.shellCode(&in, Join([]argv.Word{code, Join(args, " ")}, "\n"))
	case hasCode:
		return r.shellCode(&in, code)
	case len(args) == 0 && w.shell == "*", len(args) == 0 && o.Has(w.shell):
		return r.shellFromStdin(&in, nil)
	case len(args) == 0:
		return unknownStream()
	case w.joins && in.tool != "watch", w.joins && !o.Has("-x --exec"):
		return r.shellCode(&in, Join(args, " "))
	case in.tool == "uv" && argv.Names("- *.py").Has(args[0].Text):
		args = append([]argv.Word{{Text: "python"}}, args...)
	case w.fetches:
		args = append([]argv.Word{args[0].With(packageProgram(args[0].Text))}, args[1:]...)
	}
	r.wraps(&in)
	return r.start(&in, args)
}

// packageProgram returns the program that a package such as aws-cdk@2 installs.
func packageProgram(name string) string {
	if at := strings.LastIndexAny(name, "@="); at > 0 {
		name = strings.TrimSuffix(name[:at], "=")
	}
	switch name {
	case "aws-cdk":
		return "cdk"
	case "awscli":
		return "aws"
	case "firebase-tools", "netlify-cli", "del-cli":
		return name[:strings.IndexByte(name, '-')]
	case "@vue/cli":
		return "vue"
	case "@angular/cli":
		return "ng"
	case "@changesets/cli":
		return "changeset"
	}
	return name
}

// leave moves an invocation to another machine, where none of the line's variables exist.
func (r *reader) leave(in *invocation, place Place) {
	in.frame.place, in.Assigns, in.Dir = place, nil, unknown(unknownDir)
	if place == Host {
		in.Dir = argv.Word{Text: r.env.Home}
	}
	r.level++
	r.floor = r.level
}
