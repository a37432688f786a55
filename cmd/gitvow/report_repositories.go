package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/audit/render"
	"gitvow/gitx"
)

// reportInquiry is one repository's part of a report.
type reportInquiry struct {
	inquiry
	folder string // as the user gave it; empty for the current repository
	landed bool   // it is about a branch's history, and not a pull request
}

// prepareReports reads report's arguments: a range, then the tops of repositories. Either may be left out.
func (f *auditFlags) prepareReports(cmd *cobra.Command, args []string, landed bool) ([]reportInquiry, error) {
	if len(args) > 0 && isRange(args[0]) {
		if err := f.takeRange(args[:1]); err != nil {
			return nil, err
		}
		args = args[1:]
	}
	if len(args) == 0 {
		args = []string{""}
	}
	if landed && f.request.Providers {
		return nil, usageError("--providers runs only the base's programs, so it cannot go with --landed")
	}
	if !f.request.Providers {
		landed = landed || f.base == "" || f.since != "" || f.until != ""
	}
	var all []reportInquiry
	for _, folder := range args {
		q := reportInquiry{folder: folder, landed: landed}
		if err := q.prepare(cmd, f); err != nil {
			return nil, q.failure(err)
		}
		for _, other := range all {
			if other.repo.CommonDir == q.repo.CommonDir && other.request.Head == q.request.Head {
				return nil, usageError(other.folder + " and " + folder + " are the same repository")
			}
			if other.subject.Repo == q.subject.Repo {
				q.subject.Repo += " (" + folder + ")"
			}
		}
		all = append(all, q)
	}
	return all, nil
}

// isRange reports whether a first argument names commits. A branch wins over a repository of the same name.
func isRange(arg string) bool {
	if _, err := gitx.HistoryAt(arg); err != nil {
		return !filepath.IsAbs(arg) && !strings.HasPrefix(filepath.ToSlash(arg), "../") && !strings.HasPrefix(arg, "./")
	}
	here, err := gitx.History()
	if err == nil {
		_, err = here.CommitID(arg)
	}
	return err == nil
}

func (q *reportInquiry) prepare(cmd *cobra.Command, flags *auditFlags) error {
	open := gitx.History
	if q.folder != "" {
		open = func() (*gitx.Repo, error) { return gitx.HistoryAt(q.folder) }
	}
	repo, err := open()
	if err != nil {
		return err
	}
	if q.inquiry, err = flags.prepareIn(cmd, repo); err != nil {
		return err
	}
	s := &q.subject
	if s.Remotes, err = repo.Remotes(); err != nil {
		return err
	}
	s.Repo, s.Rules, s.Version, s.Branch = repositoryName(repo, s.Remotes), q.request.Policy, version(), s.HeadName
	if s.HeadName == "HEAD" {
		s.Branch = repo.Branch()
	}
	if q.landed && s.Draft == "" {
		s.Policy = "the policy in force when each change landed"
	}
	return nil
}

// repositoryName is the path on the forge, such as "acme/api", or else the folder's name.
func repositoryName(repo *gitx.Repo, remotes []gitx.Remote) string {
	name := ""
	if len(remotes) > 0 {
		name = remotes[0].Project()
	}
	folder := repo.Root
	if slices.Contains([]string{".git", ".bare"}, filepath.Base(folder)) {
		folder = filepath.Dir(folder)
	}
	return cmp.Or(name, strings.TrimSuffix(filepath.Base(folder), ".git"))
}

func (q reportInquiry) report(cmd *cobra.Command) (render.Report, error) {
	if !q.landed {
		return q.run(cmd)
	}
	defer q.showProgress()()
	result, history, err := audit.RunLive(cmd.Context(), q.gate, q.repo, q.request)
	return render.Report{Result: result, Subject: q.subject, History: history}, err
}

// failure says which repository an error is about.
func (q reportInquiry) failure(err error) error {
	if q.folder == "" {
		return err
	}
	return fmt.Errorf("%s: %w", q.folder, err)
}
