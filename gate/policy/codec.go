package policy

import (
	"gitvow/findings/disk"
	"gitvow/gate/policy/pattern"
	"gitvow/providers"
)

// snapshotFormat names the layout below, and changes with it.
const snapshotFormat = "policy 3"

func codeLayer(c *disk.Codec, l *Layer) {
	if l.File == nil {
		l.File = &File{}
	}
	disk.Text(c, &l.Name)
	disk.Text(c, &l.Path)
	disk.Flag(c, &l.Trusted)
	disk.Texts(c, &l.Granted)
	disk.Texts(c, &l.Pinned)
	disk.List(c, &l.large, func(c *disk.Codec, p *largePin) {
		disk.Text(c, &p.path)
		disk.Text(c, &p.stamp)
	})
	codeFile(c, l.File)
}

func codeFile(c *disk.Codec, f *File) {
	disk.List(c, &f.Rules, codeRule)
	disk.List(c, &f.Tools, codeTool)
	disk.List(c, &f.Providers, codeProvider)
	disk.Texts(c, &f.Classifier)
	disk.Texts(c, &f.Disable)
	disk.List(c, &f.Exceptions, codeException)
	disk.Flag(c, &f.Isolated)
	disk.Flag(c, &f.Remembers)
	disk.Text(c, &f.Decisions.Mode)
	disk.Text(c, &f.Decisions.Review)
	disk.List(c, (*[][]string)(&f.Decisions.Authorities), disk.Texts)
	disk.Flag(c, &f.Decisions.Independent)
	disk.Texts(c, &f.Decisions.ProductionBranches)
	disk.Flag(c, &f.Decisions.SessionScope)
	disk.Texts(c, &f.Signals.AlwaysAsk)
	disk.Texts(c, &f.Signals.Guards)
	disk.Number(c, &f.Approvals.AwayAfter)
	disk.Number(c, &f.Approvals.Hold)
}

func codeRule(c *disk.Codec, r *Rule) {
	disk.Text(c, &r.Name)
	disk.Number(c, &r.Line)
	disk.Number(c, &r.Form)
	disk.Number(c, &r.Action)
	disk.Text(c, &r.Reason)
	disk.Flag(c, &r.Waits)
	disk.Flag(c, &r.Remembered)
	disk.Text(c, &r.Kind)
	disk.Text(c, &r.Command)
	disk.Texts(c, &r.Path.Include)
	disk.Texts(c, &r.Path.Exclude)
	disk.Text(c, &r.Tool)
	disk.Text(c, &r.When.Source)
	disk.Number(c, &r.When.Uses)
	disk.Text(c, &r.When.Needs)
	codeRegexp(c, &r.Added)
	codeRegexp(c, &r.Removed)
	codeRegexp(c, &r.Pattern)
	codeRegexp(c, &r.Target)
	disk.Texts(c, &r.Programs)
	disk.List(c, &r.Listed, codeRegexp)
}

func codeException(c *disk.Codec, e *Exception) {
	disk.Text(c, &e.Rule)
	disk.Text(c, &e.Command)
	disk.Text(c, &e.Target)
	disk.Text(c, &e.Dir)
	disk.Texts(c, &e.Path.Include)
	disk.Texts(c, &e.Path.Exclude)
	disk.Text(c, &e.Tool)
	disk.Text(c, &e.Reason)
	disk.Number(c, &e.Line)
}

func codeRegexp(c *disk.Codec, r *pattern.Regexp) {
	disk.Text(c, &r.Linear)
	disk.Text(c, &r.Backtracking)
	disk.Text(c, &r.Needs)
}

func codeTool(c *disk.Codec, t *Tool) {
	disk.Text(c, &t.Key)
	disk.Number(c, &t.Line)
	disk.Number(c, &t.Action)
	disk.Text(c, &t.Reason)
	disk.Text(c, &t.Analyzer)
	disk.Text(c, &t.Argument)
	for i := range t.Risks {
		disk.Number(c, &t.Risks[i])
	}
}

func codeProvider(c *disk.Codec, p *providers.Provider) {
	disk.Text(c, &p.Name)
	disk.Texts(c, &p.Command)
	disk.Texts(c, &p.Questions)
	disk.Number(c, &p.Timeout)
}
