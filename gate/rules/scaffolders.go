package rules

import (
	"cmp"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/keep"
	"gitvow/gate/scene"
)

// scaffolder is a program that replaces files which its command line does not name. They are kept first.
type scaffolder struct {
	tools argv.Names
	verbs verbs
	with  argv.Names // the options that make it overwrite; "" if it always does. Piped answers count as one
	// replaces lists what it replaces, below the working directory. If empty, that is any folder among its operands.
	replaces argv.Names
}

const overwrites argv.Names = "-f --force --overwrite --overwrite-if-exists --force-overwrite --clean -y --yes"

var scaffolders = []scaffolder{
	{tools: "npm pnpm yarn bun", verbs: verbs{"create init", "*"}, with: overwrites},
	{tools: "create-* degit tiged giget cookiecutter copier", with: overwrites},
	{tools: "vue nuxi nuxt sv ng nest rails laravel hugo jekyll flutter pulumi", verbs: verbs{"create init new"},
		with: overwrites},
	{tools: "dotnet", verbs: verbs{"new"}, with: "--force", replaces: "."},
	{tools: "yo express", with: "-f --force", replaces: "."},
	{tools: "rails", verbs: verbs{"generate g app:update"}, with: "-f --force",
		replaces: "app config bin lib test spec"},
	{tools: "expo", verbs: verbs{"prebuild"}, with: "--clean", replaces: "android ios"},
	{tools: "shadcn shadcn-ui", verbs: verbs{"add init"}, with: "-o --overwrite -f --force",
		replaces: "components src/components"},
	{tools: "vercel", verbs: verbs{"env", "pull"}, replaces: ".env.local"},
	{tools: "artisan", verbs: verbs{"key:generate"}, replaces: ".env"},
	{tools: "prisma", verbs: verbs{"db", "pull"}, replaces: "prisma/schema.prisma"},
}

// scaffold stakes what a scaffolder may overwrite.
func (j *judge) scaffold(tool string, args []argv.Word) {
	if j.command.Remote || j.Hypothetical {
		return
	}
	for _, row := range scaffolders {
		if !row.tools.Has(tool) {
			continue
		}
		o := argv.Split(args, "")
		passedOn := argv.Split(o.Operands, "") // what follows "--"
		answered := j.command.Stdin != nil
		overwriting := row.with == "" || o.Has(row.with) || passedOn.Has(row.with) || answered
		if !overwriting || !row.verbs.begin(o) || rehearses(o) {
			continue
		}
		names := passedOn.From(len(row.verbs))
		if row.replaces != "" || len(names) == 0 {
			names = append(names, argv.Words(strings.Fields(string(cmp.Or(row.replaces, "."))))...)
		}
		for _, name := range names {
			if target := j.command.Abs(name); !target.Unknown {
				j.stake(keep.Target{Path: scene.Resolve(target.Text), Tree: true})
			}
		}
	}
}
