package rules

import (
	"encoding/base64"
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

var denied = [][]string{
	{"git", "push", "--force", "origin", "topic"},
	{"rm", "-rf", "/etc"},
	{"chmod", "-R", "777", "/usr"},
	{"terraform", "-chdir=infra", "destroy"},
	{"kubectl", "-n", "shop", "delete", "pod", "web"},
	{"aws", "s3", "rb", "s3://bucket"},
	{"psql", "-c", "DROP TABLE orders"},
	{"dd", "if=/dev/zero", "of=/dev/sda"},
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func doubleQuoted(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text) + `"`
}

// requote spells a word in pieces, each quoted its own way.
func requote(t *rapid.T, word string) string {
	var out strings.Builder
	for word != "" {
		size := rapid.IntRange(1, len(word)).Draw(t, "size")
		piece := word[:size]
		out.WriteString(rapid.SampledFrom([]string{
			strings.ReplaceAll(piece, " ", `\ `), singleQuoted(piece), doubleQuoted(piece),
			fmt.Sprintf(`$'\x%02x%s'`, piece[0], piece[1:]), `"$(printf %s ` + singleQuoted(piece) + `)"`, singleQuoted(piece) + `""`,
		}).Draw(t, "quoting"))
		word = word[size:]
	}
	return out.String()
}

var prefixes = []string{
	"env A=1 ", "sudo -u root ", "timeout -s KILL 5 ", "nohup ", "nice -n 5 ", "command ", "xargs ", "uv run --with x ", "npx -y ",
	"stdbuf -oL ", "flock /tmp/lock ", "docker exec -it web ", "kubectl exec web -- ", "aws-vault exec prod -- ",
}

// wrap puts a whole line inside another that still runs it.
func wrap(t *rapid.T, line string, depth int) string {
	quoted := rapid.SampledFrom([]string{singleQuoted(line), doubleQuoted(line)}).Draw(t, "quotes")
	return rapid.SampledFrom([]string{
		"bash -c " + quoted, "sh -euc " + quoted + " sh", "eval " + quoted, "ssh -p 22 host " + quoted, "su -c " + quoted, "watch " + quoted,
		"trap " + quoted + " EXIT", "printf '%s\\n' " + quoted + " | sh", "bash <<< " + quoted, "C=" + quoted + `; eval "$C"`,
		"printf %s " + quoted + fmt.Sprintf(" > run%d.sh; sh run%[1]d.sh", depth), "find . -exec sh -c " + quoted + ` \;`,
		"echo " + base64.StdEncoding.EncodeToString([]byte(line)) + " | base64 -d | bash",
		"( " + line + "\n)", "{ " + line + "\n} >log 2>&1 &", "true && " + line, "echo \"$( " + line + "\n)\"", "cat <( " + line + "\n)",
		"if test -f x; then " + line + "\nfi", "for i in 1 2; do " + line + "\ndone", "while sleep 1; do " + line + "\ndone",
		fmt.Sprintf("f%d() { %s\n}; f%[1]d", depth, line), fmt.Sprintf("bash <<'END%d'\n%s\nEND%[1]d", depth, line),
	}).Draw(t, "wrapping")
}

func seeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if option := flag.Lookup(name); option.Value.String() == option.DefValue {
			if err := option.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

func disguise(t *rapid.T) string {
	var words []string
	for _, word := range rapid.SampledFrom(denied).Draw(t, "command") {
		words = append(words, requote(t, word))
	}
	line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(prefixes), 0, 3).Draw(t, "prefixes"), "") + strings.Join(words, " ")
	for depth := range rapid.IntRange(0, 3).Draw(t, "depth") {
		line = wrap(t, line, depth)
	}
	return line
}

func TestWrappingAndRequotingKeepADenial(t *testing.T) {
	seeded(t, func(r *rapid.T) {
		if line := disguise(r); strictest(judgeLine(t, line)) != verdict.Deny {
			r.Fatalf("not denied:\n%s", line)
		}
	})
}

func TestAMentionNeverMatches(t *testing.T) {
	seeded(t, func(r *rapid.T) {
		text := disguise(r)
		line := rapid.SampledFrom([]string{
			"echo " + doubleQuoted(text), "git commit -m " + singleQuoted(text), "grep -rF -e " + doubleQuoted(text) + " .",
			"cat > notes.md <<'NOTES'\n" + text + "\nNOTES", "gh pr create --body " + singleQuoted(text),
		}).Draw(r, "mention")
		if matches := judgeLine(t, line); len(matches) > 0 {
			r.Fatalf("%s matches:\n%s", matches[0].Rule, line)
		}
	})
}

// large returns lines of about size bytes, in the shapes that strain a reader most.
func large(size int) map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	return map[string]string{
		"commands":  fill("go vet ./a;"),
		"chain":     fill("true && ") + "true",
		"pipeline":  fill("cat | ") + "cat",
		"arguments": "rm " + fill("build/a.o "),
		"options":   "git push " + fill("-v "),
		"refspecs":  "git push origin " + fill("topic "),
		"heredoc":   "cat > a <<EOF\n" + fill("some $HOME text\n") + "EOF",
		"variables": fill("a=$a$a.;"),
		"exports":   fill("export a=b;"),
		"appends":   fill("echo some text >> a;"),
		"cd":        fill("cd a; touch b;"),
		"path":      "rm -rf " + fill("a/"),
		"brackets":  fill("( "),
		"quotes":    fill(`"$(`),
		"sum":       "echo $((" + fill("1+") + "1))",
		"braces":    "echo " + fill("{a,b}"),
		"wrappers":  fill("env ") + "true",
		"evals":     fill("eval ") + "true",
		"broken":    fill("a ) ' b\n"),
		"python":    "python3 -c '" + fill("open(") + "'",
		"find":      "find . " + fill("-name a -delete "),
		"doubling":  "f() { g; g; }; g() { h; h; }; h() { for a in {a..z}; do for b in {a..z}; do :; done; done; };" + fill("f;"),
	}
}

func TestSizeNeverHidesADenial(t *testing.T) {
	for shape, line := range large(8_000) {
		if strictest(judgeLine(t, line+"\ngit push --force")) < verdict.Confirm {
			t.Errorf("a force push passes after many %s", shape)
		}
	}
}

func BenchmarkLarge(b *testing.B) {
	for _, size := range []int{1 << 18, 1 << 20} {
		for shape, line := range large(size) {
			b.Run(fmt.Sprint(shape, "/", size), func(b *testing.B) {
				for b.Loop() {
					judgeLine(b, line)
				}
			})
		}
	}
}

func BenchmarkLabelledCommand(b *testing.B) {
	cases := readCases(b, "../../testdata/cases/commands.jsonl")
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		judgeLine(b, cases[i%len(cases)].Command)
	}
}

func FuzzJudge(f *testing.F) {
	for _, file := range caseFiles(f) {
		for _, c := range readCases(f, file) {
			f.Add(c.Command)
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, m := range judged(t, scene.Replayed(shellCall(line, project), home)) {
			if m.Rule == "" || m.Reason == "" || m.Instead == "" || m.Action < verdict.Confirm {
				t.Errorf("incomplete match %+v", m)
			}
		}
	})
}
