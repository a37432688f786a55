package shell

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

var dev = Env{Dir: "/p", Home: "/home/dev"}

// show writes a word so that its doubts are visible: ?unknown and ~pattern.
func show(w argv.Word) string {
	switch {
	case w.Unknown:
		return "?" + w.Text
	case w.Glob:
		return "~" + w.Text
	}
	return w.Text
}

// runs lists the calls of the program x, with "|" between arguments and "@" before any other directory.
func runs(script Script) string {
	var calls []string
	for _, c := range script.Commands {
		if c.Program() != "x" {
			continue
		}
		var args []string
		for _, arg := range c.Args[1:] {
			args = append(args, show(arg))
		}
		call := strings.Join(args, "|")
		if c.Dir != (argv.Word{Text: dev.Dir}) {
			call += "@" + show(c.Dir)
		}
		calls = append(calls, call)
	}
	return strings.Join(calls, "; ")
}

func TestArguments(t *testing.T) {
	for _, c := range [][2]string{
		{`x a\ b 'c d' "e\"f" $'g\x41\101' ""`, `a b|c d|e"f|gAA|`},
		{`x ~ ~/a '~' ~ana of=~/b`, `/home/dev|/home/dev/a|~|/home/ana|of=/home/dev/b`},
		{`x a{b,c{d,e}} {1..3} ~{,/a}`, `ab|acd|ace|1|2|3|/home/dev|/home/dev/a`},
		{`x *.go '*.go' $U "$U"/a $(y z)`, `~*.go|*.go|?$U|?$U/a|?$(y z)`},
		{`a="1 2"; x $a "$a" p${a}q`, `1|2|1 2|p1|2q`},
		{`a=(1 "2 3"); a+=(4); x "${a[@]}" ${a[2]}`, `1|2 3|4|4`},
		{`a=d/f.tar.gz; x ${a%.*} ${a%%.*} ${a##*/} ${a/f/g} ${b:-c}`, `d/f.tar|d/f|f.tar.gz|d/g.tar.gz|c`},
		{`a=abcd; b=a; set -- 1 2 3; x ${a:1:2} ${!b} "${@:2}"; IFS=b; x $a`, `bc|abcd|2|3; a|cd`},
		{`mkdir a && cd a; x 1; test -d b && cd b; x 2`, `1@/p/a; 2@?/p/a/b`},
		{`a=1 x $a; x $a`, `?$a; ?$a`},
		{`a=1; (a=2); a=3 | y; x $a`, `1`},
		{`a=1; if y; then a=2; fi; x $a`, `?2`},
		{`a=1; y && a=2 && x $a; x $a`, `2; ?2`},
		{`a=1; export b=2; sh -c 'x $a $b $1' sh 3`, `?$a|2|3`},
		{`export a=1; ssh h 'x $a'`, `?$a@/home/dev`},
		{`sh -c "x '$U'"`, `?$U`},
		{`d=$(mktemp -d); x $d $(dirname /a/b) $(cd /a && pwd)`, `/tmp/tmp.XXXXXXXXXX1|/a|/a`},
		{`for i in a b; do x $i; done`, `a; b`},
		{`printf 'a\nb\n' | while read l; do x $l; done`, `a; b`},
		{`f() { shift; x "$@"; }; g() { x never; }; f 1 2 3`, `2|3`},
		{`trap 'x $a' EXIT; a=late`, `late`},
		{`cd a; x; cd ../b; x; cd -; x; pushd /q; popd; x; cd $U; x`, `@/p/a; @/p/b; @/p/a; @/p/a; @?$U`},
		{`(cd a); x 1; if y; then cd b; fi; x 2`, `1; 2@?/p/b`},
		{`env -C /q -u A B=1 timeout -k 1 5 x a`, `a@/q`},
		{`find a b -name '*.o' -exec x {} \;`, `~a/**/*.o; ~b/**/*.o`},
		{`echo a b | xargs x; y | xargs -I% x %/c`, `a|b; ?$INPUT/c`},
		{"cat <<E\nx data\nE\nsh <<E\nx code\nE", `code`},
		{`echo 'x $1' > s; sh s a; echo 'x no' > t`, `a`},
		{`git -c alias.a='!x' -C /q a 1`, `1@/q`},
		{`python3 -c 'import os; os.system("x 1"); print("os.system(\"x 2\")")'`, `1`},
		{`command -v x; echo x a; y "x b"`, ``},
	} {
		if script := Parse(c[0], dev); script.Err != nil || runs(script) != c[1] {
			t.Errorf("%s\n got %s (%v)\nwant %s", c[0], runs(script), script.Err, c[1])
		}
	}
}

func TestFiles(t *testing.T) {
	for _, c := range [][2]string{
		{`y <a >b 2>>c &>/dev/null 2>&1`, `read a, write b, write c`},
		{`{ y; } > a`, `write a`},
		{`sed -n p a; sed -i.bak -e s/x/y/ b; sed -i '' s/x/y/ c`, `read a, write b, write c`},
		{`perl -pi -e s/x/y/ a; awk -i inplace 1 b; sort -o c d`, `write a, write b, write c, read d`},
		{`grep -rA 2 x a; grep -e x b`, `read a..., read b`},
		{`y | tee -a a; truncate -s 0 b; dd if=c of=d`, `write a, write b, read c, write d`},
		{`cp a b; cp -r c d/; install -m 755 -t e f`, `read a, write b, read c..., write d/c..., read f, write e/f`},
		{`mv a b; ln -sf c d`, `remove a..., write b, write d`},
		{`ln -s /q a; y > a/b; rm a`, `write a, write /q/b, remove a`},
		{`rm -f a; rm -R b; chmod -x c; chown -R me d`, `remove a, remove b..., chmod c, chmod d...`},
		{`tar czf a b; tar -xf c -C d`, `read b..., write a, write d, read c`},
		{`rsync -a --delete a/ b; rsync -n --delete a/ b`, `read a/..., write b, remove ~b/*...`},
		{`curl -sSo a -d @b https://h/x; wget -P c https://h/d`, `write a, read b, write c/d`},
		{`git show -s --output=a; git diff -b --output b; git log -Sfoo; git restore -m c`, `write a, write b, write c`},
		{`git -C d rm -r a; git rm --cached b; git mv c e; git checkout main -- f`, `remove d/a..., remove c..., write e, write f`},
		{`find a -delete`, `remove ~a/*...`},
		{`python3 -c "open('a'); open('b', 'w'); Path('c').write_text('x'); os.remove('d'); [1].remove('e')"`, `read a, write b, write c, remove d`},
		{`python3 -c "for d in ['a', 'b']: shutil.rmtree(d)"`, `remove a..., remove b...`},
		{`node -e "const p = path.join('a', 'b'); fs.writeFileSync(p, 'x')"`, `write a/b`},
		{`ruby -e 'File.write("a", "x")'; perl -e 'open(F, ">>", "b")'`, `write a, write b`},
		{`rm --help a`, ``},
	} {
		var got []string
		for _, command := range Parse(c[0], dev).Commands {
			for _, file := range command.Files {
				text := []string{"read ", "write ", "remove ", "chmod "}[file.Access] + strings.Replace(show(file.Path), "/p/", "", 1)
				if file.Recursive {
					text += "..."
				}
				got = append(got, text)
			}
		}
		if strings.Join(got, ", ") != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], strings.Join(got, ", "), c[1])
		}
	}
}

// An allow rule may pass over a Wrapper, so one that runs something unseen must not be marked.
func TestWrappers(t *testing.T) {
	for line, want := range map[string]bool{
		`env y`: true, `sh -c y`: true, `xargs y`: true, `eval y`: true,
		`env`: false, `sh -c "$U"`: false, `sh s.sh`: false, `y | sh`: false, `ssh h`: false, `find -exec y {} +`: false, `docker run i y`: false,
	} {
		commands := Parse(line, dev).Commands
		if at := slices.IndexFunc(commands, func(c Command) bool { return c.Program() != "y" }); commands[at].Wrapper != want {
			t.Errorf("%s: Wrapper is %v", line, !want)
		}
	}
}

func TestScriptsAreFollowedUnlessInstalled(t *testing.T) {
	top := gitx.Resolve(t.TempDir())
	env := Env{Dir: filepath.Join(top, "repo"), Root: filepath.Join(top, "repo")}
	gittest.WriteFile(t, filepath.Join(top, "bin/outside.sh"), "x outside\n")
	gittest.WriteFile(t, filepath.Join(env.Root, "a.sh"), "#!/usr/bin/env bash\n. ./lib.sh\nx $v $1\n./a.sh\n")
	gittest.WriteFile(t, filepath.Join(env.Root, "lib.sh"), "v=sourced\n")
	gittest.WriteFile(t, filepath.Join(env.Root, "tool"), "#!/usr/bin/python3\nx = 1\n")
	gittest.WriteFile(t, filepath.Join(env.Root, "huge.sh"), strings.Repeat("#\n", MaxScript))
	if got := runs(Parse("./a.sh 1; ./tool; sh ../bin/outside.sh", env)); got != "sourced|1@"+env.Dir {
		t.Errorf("ran %s", got)
	}
	if err := Parse("sh huge.sh", env).Err; !errors.Is(err, ErrLimit) {
		t.Errorf("a huge script gives %v", err)
	}
}

func TestLimitsAreReported(t *testing.T) {
	for _, line := range []string{
		strings.Repeat("( ", 200_000), strings.Repeat("cd a; touch b;", 1000), strings.Repeat("env ", MaxDepth+1) + "y", "y " + strings.Repeat("{a,b}", 20),
		"a=1;" + strings.Repeat("a=$a$a;", 40), strings.Repeat("y;", MaxCommands+1), "y $((" + strings.Repeat("1+", 10_000) + "1))",
	} {
		if err := Parse(line, dev).Err; !errors.Is(err, ErrLimit) {
			t.Errorf("%.40s… gives %v", line, err)
		}
	}
}

func TestSets(t *testing.T) {
	want := []Assign{{"a", argv.Word{Text: "1"}}, {"PATH", argv.Word{Text: "."}}, {"b", unknown("$b")}}
	if got := Parse("a=1; for PATH in .; do read b; done", dev).Sets; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSalvage(t *testing.T) {
	script := Parse("x 1\nx 2; if then x 3 'a", dev)
	var got []string
	for _, c := range script.Commands {
		got = append(got, fmt.Sprint(c.Normal(), " ", c.Salvaged))
	}
	if want := []string{"x 1 false", "x 2 true", "x 3 a true"}; script.Err == nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, script.Err, want)
	}
}

func ExampleParse() {
	for _, c := range Parse(`cd web && sudo git -C .. push "$REMOTE"`, Env{Dir: "/shop"}).Commands {
		fmt.Println(c.Normal(), "in", c.Dir.Text, c.Wrapper)
	}
	// Output:
	// cd web in /shop false
	// sudo git -C .. push $REMOTE in /shop/web true
	// git push $REMOTE in /shop/web false
}

func FuzzParse(f *testing.F) {
	for _, line := range []string{
		`a=(1 2); for i in "${a[@]:1}" {a..c}; do x ${i%.*} $'\x41' <(y) >(z); done`, "cat <<-E | sh\n\t$(x)\nE", `f() { f | f & }; f`, "a\nr&00\xac",
		`find . -exec sh -c 'rm {}' \; | xargs -I% tar cf - %`, `python3 -c "open(Path.home()/f'{a}', 'w'); os.system('x')"`,
		`docker run -v .:/a i ssh h git -c alias.a=b a`, `case $1 in a) trap x 0;; esac; printf '%s%' a; if then "`,
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, c := range Parse(line, dev).Commands {
			_, _ = Git(c)
			for _, file := range c.Files {
				if !file.Path.Unknown && !paths.IsAbs(file.Path.Text) {
					t.Errorf("%s names the relative path %q", c.Normal(), file.Path.Text)
				}
			}
		}
	})
}
