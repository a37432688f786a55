package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/audit/render"
	"gitvow/cmd/internal/forge"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// auditFlags are what verify, report and scan share: which commits, and by what standard.
type auditFlags struct {
	base, head   string
	since, until string
	approvals    string
	orgPolicy    string // a file that stands in for this machine's organisation policy
	draft        string // a policy file that stands in for the committed one
	request      audit.Request
}

func (f *auditFlags) addRange(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.base, "base", "", "the `branch` or commit that the work is bound for; its policy applies")
	cmd.Flags().StringVar(&f.head, "head", "", "the last `commit` to read (default HEAD)")
}

func (f *auditFlags) addPeriod(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.since, "since", "", "only commits from this `date` on, such as 2026-01-31 or 30d")
	cmd.Flags().StringVar(&f.until, "until", "", "only commits up to this `date`")
}

func (f *auditFlags) addStandard(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.request.Target, "target", "",
		"the `branch` to be merged into; in production, scoped accepts must cover it")
	cmd.Flags().BoolVar(&f.request.AgentsOnly, "agents-only", false,
		"check only commits with a Gitvow-Session or an agent as author or co-author")
	cmd.Flags().BoolVar(&f.request.AllowUnsealed, "allow-unsealed", false,
		"count accepts that have no seal, such as the Python gitvow's")
	cmd.Flags().StringVar(&f.orgPolicy, "org-policy", "", "apply the organisation's policy in this `file`")
	cmd.Flags().BoolVar(&f.request.Providers, "providers", false, "also run the base's providers on each commit")
}

func (f *auditFlags) addDraft(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.draft, "policy", "", "try the policy in this `file`, in place of the committed one")
}

func (f *auditFlags) addApprovals(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.approvals, "approvals", "",
		"the `file` that 'gitvow approvals' wrote; - for standard input")
}

// takeRange reads an argument such as "main..topic" or "topic".
func (f *auditFlags) takeRange(args []string) error {
	if len(args) == 0 {
		return nil
	}
	base, head, isRange := strings.Cut(args[0], "..")
	switch {
	case f.base != "" || f.head != "":
		return usageError("give either a range or --base and --head")
	case isRange: // what is on the branch and not on its base, whether written with two dots or three
		f.base, f.head = cmp.Or(base, "HEAD"), strings.TrimPrefix(head, ".")
	default:
		f.head = base
	}
	return nil
}

// inquiry is an audit that is ready to run.
type inquiry struct {
	repo    *gitx.Repo
	gate    *gate.Gate // reads the policies
	request audit.Request
	subject render.Subject
}

// prepare readies an audit of the current repository.
func (f *auditFlags) prepare(cmd *cobra.Command) (inquiry, error) {
	repo, err := gitx.History()
	if err != nil {
		return inquiry{}, err
	}
	return f.prepareIn(cmd, repo)
}

func (f *auditFlags) prepareIn(cmd *cobra.Command, repo *gitx.Repo) (q inquiry, err error) {
	if f.request.Providers && f.base == "" {
		return q, usageError("--providers runs the base's providers, so it needs --base")
	}
	if f.request.Providers && f.draft != "" {
		return q, usageError("a draft starts no program, so --policy cannot go with --providers")
	}
	q.repo, q.gate = repo, newGate()
	req, headName := f.request, cmp.Or(f.head, "HEAD")
	if req.Since, req.Until, err = audit.Period(q.repo, f.since, f.until); err != nil {
		return q, usageError(err.Error())
	}
	if err := f.readApprovals(cmd); err != nil {
		return q, err
	}
	req.PullRequests = f.request.PullRequests
	if req.Head, err = audit.Resolve(q.repo, headName); err != nil {
		return q, err
	}
	req.Whole = f.base != ""
	if req.Whole {
		if req.Base, err = audit.Resolve(q.repo, f.base); err != nil {
			return q, err
		}
	}
	var broken *policy.Error
	g := q.gate
	g.OrganisationFile = f.orgPolicy
	switch {
	case f.draft != "":
		g.Candidate = f.draft
		req.Policy, err = g.PolicyAt(q.repo, req.Head)
	case req.Whole:
		req.Policy, broken, err = audit.PolicyFor(g, q.repo, req.Base, req.Head)
	default:
		req.Policy, broken, err = audit.PolicyOrBuiltIn(g, q.repo, req.Head)
	}
	if err != nil {
		return q, err
	}
	req.Independent = req.Policy.Decisions.Independent && req.Whole
	q.request, q.subject = req, render.Subject{
		Repo: filepath.Base(q.repo.Root), BaseName: f.base, HeadName: headName, Base: req.Base, Head: req.Head,
		Since: req.Since, Until: req.Until, Policy: "the policy at " + cmp.Or(f.base, headName), Target: req.Target,
		Authorities: req.Policy.Decisions.Authorities, WithReviews: f.approvals != "", AgentsOnly: req.AgentsOnly,
		AllowUnsealed: req.AllowUnsealed, Now: time.Now(),
	}
	_, q.subject.ForAgent = agents.InShell(os.Getenv)
	if f.draft != "" {
		q.subject.Policy, q.subject.Draft = "the draft "+f.draft, f.draft
	}
	if req.Policy.Layer(verdict.Repository) == nil {
		q.subject.Policy = "the built-in policy"
	}
	if req.Policy.Layer(verdict.Organisation) != nil {
		q.subject.Policy += " and the organisation's"
	}
	if broken != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "gitvow: the built-in policy stands in for a broken one:",
			plain.Line(broken.File+": "+broken.Cause))
	}
	return q, nil
}

// readApprovals reads them once, for however many repositories: standard input cannot be read again.
func (f *auditFlags) readApprovals(cmd *cobra.Command) error {
	if f.approvals == "" || f.request.PullRequests != nil {
		return nil
	}
	in := cmd.InOrStdin()
	if f.approvals != "-" {
		file, err := os.Open(f.approvals)
		if err != nil {
			return fmt.Errorf("reading the approvals: %w", err)
		}
		defer file.Close()
		in = file
	}
	var err error
	if f.request.PullRequests, err = forge.Read(in); err != nil {
		return fmt.Errorf("reading the approvals in %s: %w", f.approvals, err)
	}
	return nil
}

func (q inquiry) run(cmd *cobra.Command) (render.Report, error) {
	defer q.showProgress()()
	result, err := audit.Run(cmd.Context(), q.repo, q.request)
	return render.Report{Result: result, Subject: q.subject}, err
}

// showProgress counts the commits of a long run on a terminal, until stop is called.
func (q *inquiry) showProgress() (stop func()) {
	read := new(atomic.Int64)
	q.request.Progress = read
	return showProgress(func() string { return "Reading history… " + plain.Count(int(read.Load()), "commit") })
}
