package tasks

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

func request(words string, files map[string]string) Request {
	return Request{
		Words: strings.Fields(words), Dir: "/p",
		Read:   func(name string) string { return files[name] },
		Exists: func(name string) bool { return files[name] != "" },
		Getenv: func(name string) (string, bool) { return "ci", name == "WHERE" },
	}
}

func show(steps []Step) string {
	var all []string
	for _, step := range steps {
		if code := strings.Join(strings.Fields(step.Code), " "); code != "" {
			all = append(all, strings.TrimSuffix(code+" @"+step.Dir, " @"))
		}
	}
	return strings.Join(all, "; ")
}

const sampleMakefile = `
include common.mk
OUT ?= build
OUT += dist
TAG := $(shell git describe)
define wipe
@dropdb $(1)
-createdb $(1)
endef
.PHONY: clean
all: one two ## the default
one two: ; echo $@
clean:
	@$(RM) -r $(OUT) \
	  $(SHARED)
# a comment does not end a recipe
	echo $$HOME $(UNSET) $(TAG) $(patsubst a,b,c)
db: PORT = 1
db: tool
	$(call wipe,shop)
tool:
	install it
where:
ifeq ($(WHERE),ci)
	echo ci
else ifdef OUT
	echo out
else
	echo neither
endif
run-%: one
	go run ./$*
loop: loop
	$(LOOP)
LOOP = $(LOOP)
`

func TestMake(t *testing.T) {
	files := map[string]string{"common.mk": "SHARED = cache\n", "tool": "there", "clean": "there"}
	for words, want := range map[string]string{
		"":              "echo one; echo two",
		"one all":       "echo one; echo two",
		"clean":         "rm -f -r build dist cache; echo $HOME ${UNSET} $(git describe) ${unknown}",
		"clean OUT=/":   "rm -f -r / cache; echo $HOME ${UNSET} $(git describe) ${unknown}",
		"db":            "dropdb shop; createdb shop",
		"where":         "echo ci",
		"where WHERE=x": "echo out",
		"run-api":       "echo one; go run ./api",
		"loop":          "${unknown}",
		"absent":        "",
	} {
		if got := show(Make(sampleMakefile, request(words, files))); got != want {
			t.Errorf("make %s runs %q, want %q", words, got, want)
		}
	}
}

const sampleJustfile = `
import 'more.just'
db := "shop"
copy := db + "_copy"
alias r := reset

# The default
test *flags:
    @go test {{flags}}

[confirm]
reset name=db: (drop name) && seed
    createdb {{ name }}

drop name:
    -dropdb {{name}} {{copy}} {{uuid()}}

[working-directory: 'infra']
script:
    #!/usr/bin/env bash
    cd a
    ls
`

func TestJust(t *testing.T) {
	files := map[string]string{"more.just": "seed:\n  ./seed\n"}
	for words, want := range map[string]string{
		"":              "go test",
		"test -v ./...": "go test -v ./...",
		"r":             "dropdb shop shop_copy ${unknown}; ./seed; createdb shop",
		"db=a drop b":   "dropdb b a_copy ${unknown}",
		"drop b seed":   "dropdb b shop_copy ${unknown}; ./seed",
		"script":        "#!/usr/bin/env bash cd a ls @infra",
		"absent":        "",
	} {
		if got := show(Just(sampleJustfile, request(words, files))); got != want {
			t.Errorf("just %s runs %q, want %q", words, got, want)
		}
	}
}

// JSON is YAML too.
func asJSON(text string) string { return text }

const sampleTaskfile = `{"vars": {"DB": "shop", "REV": {"sh": "git describe"}}, "includes": {"ops": "ops"}, "tasks": {
	"default": "echo {{.REV}} {{.UNSET}} {{now}}",
	"list": ["a", "b"],
	"drop": {"aliases": ["d"], "dir": "db", "cmd": "dropdb {{.DB}}"},
	"reset": {"deps": ["list"], "cmds": [{"task": "drop", "vars": {"DB": "other"}}, {"defer": "c"}, {"task": "reset"}]}}}`

func TestTask(t *testing.T) {
	files := map[string]string{"ops/Taskfile.yml": `{"tasks": {"down": "stop"}}`}
	for words, want := range map[string]string{
		"":         "echo $(git describe) ${UNSET} ${unknown}",
		"d":        "dropdb shop @db",
		"d DB=a":   "dropdb a @db",
		"reset":    "a; b; dropdb other @db; c",
		"ops:down": "stop",
		"absent":   "",
	} {
		if got := show(Task(sampleTaskfile, request(words, files), asJSON)); got != want {
			t.Errorf("task %s runs %q, want %q", words, got, want)
		}
	}
}

const sampleManifest = `{"scripts": {"prea.b": "one", "a.b": "two", "posta.b": "three", "preabsent": "four",
	"pre-all": "five", "all": ["@a.b", "@php artisan", "@all"]}, "tasks": {"a": {"command": "six"}}}`

func TestManifests(t *testing.T) {
	for _, c := range [][2]string{
		{show(ScriptsOf(sampleManifest).Steps("a.b", "-x")), "one; two -x; three"},
		{show(ScriptsOf(sampleManifest).Steps("absent", "")), ""},
		{show(ComposerScript(sampleManifest, "all", "")), "five; two; php artisan"},
		{show(DenoTask(sampleManifest, "a", "-x")), "six -x"},
	} {
		if c[0] != c[1] {
			t.Errorf("runs %q, want %q", c[0], c[1])
		}
	}
}

func checkBounded(t *testing.T, steps []Step) {
	size := 0
	for _, step := range steps {
		size += len(step.Code)
	}
	if size > 4*maxExpansion {
		t.Errorf("the steps hold %d bytes", size)
	}
}

func TestVariablesThatMultiplyAreBounded(t *testing.T) {
	checkBounded(t, Make("A = "+strings.Repeat("$(A)x", 50)+"\na:\n\t$(A)\n", request("", nil)))
	checkBounded(t, Just("a := "+strings.Repeat("'x' + a + ", 50)+"\nb:\n {{a}}\n", request("", nil)))
	taskfile := `{"vars": {"A": "` + strings.Repeat("{{.A}}x", 50) + `"}, "tasks": {"default": "{{.A}}"}}`
	checkBounded(t, Task(taskfile, request("", nil), asJSON))
}

// fuzz gives a reader a file that may include itself.
func fuzz(f *testing.F, sample string, read func(string, Request) []Step) {
	f.Add(sample, "reset clean db all")
	f.Fuzz(func(t *testing.T, text, words string) {
		r := request(words, nil)
		r.Read = func(string) string { return text }
		checkBounded(t, read(text, r))
	})
}

func FuzzMake(f *testing.F) { fuzz(f, sampleMakefile, Make) }

func FuzzJust(f *testing.F) { fuzz(f, sampleJustfile, Just) }

func FuzzRake(f *testing.F) {
	fuzz(f, "namespace :db do\n  task all: %w[a b] do\n    Rake::Task['c'].invoke\n  end\nend\n", Rake)
}

func FuzzGradle(f *testing.F) {
	fuzz(f, "task all(type: Exec, dependsOn: 'b') {\n  commandLine 'a',\n    \"$b\"\n}\nb.dependsOn all\n",
		func(text string, request Request) []Step { return GradleOf(text).Steps(request) })
}

func FuzzTask(f *testing.F) {
	fuzz(f, sampleTaskfile, func(text string, r Request) []Step { return Task(text, r, asJSON) })
}

func FuzzManifest(f *testing.F) {
	fuzz(f, sampleManifest, func(text string, r Request) []Step {
		name := cmp.Or(r.Words...)
		for _, need := range NxProjectOf(text, "a").Needs(name, NxDefaultsOf(text)) {
			name = need.Target
		}
		ofNx := NxProjectOf(text, "a").Steps(name)
		return slices.Concat(ofNx, DenoTask(text, name, ""), ComposerScript(text, name, ""))
	})
}
