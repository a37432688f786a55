package providers

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gitvow/findings/plain"
	"gitvow/gitx"
)

// DefaultDeadline is the time that the questions about one edit or commit share.
const DefaultDeadline = 30 * time.Second

// Panel is the providers that may run in one worktree.
type Panel struct {
	Repo      *gitx.Repo
	Providers []Provider
	Deadline  time.Duration // zero means DefaultDeadline
}

// concurrency is how many providers run at once. Many wait on a network, so even a small machine runs several.
func concurrency() int { return min(max(runtime.NumCPU(), 4), 8) }

// query is one question, for every provider that takes it.
type query struct {
	question      Question
	subject, path string
	tool          string
	// content identifies all that the response may depend on.
	content string
	// complete adds to a request what is too costly to prepare for a cached response.
	complete func(*Request) error
}

func (q query) String() string {
	if q.subject == "" {
		return string(q.question)
	}
	return string(q.question) + " " + excerpt(q.subject)
}

// withCopies completes a request about one file.
func withCopies(copies func() (Copies, error)) func(*Request) error {
	return func(request *Request) (err error) {
		request.Copies, err = copies()
		return err
	}
}

// member is a provider during one round of questions.
type member struct {
	Provider
	version string
	givenUp atomic.Bool
}

// job is one query put to one provider, and what came of it.
type job struct {
	query
	member *member

	answered bool
	response Response
	failure  *Failure // with neither this nor an answer, the job was left unasked
}

func (p Panel) takes(questions ...Question) bool {
	return slices.ContainsFunc(p.Providers, func(provider Provider) bool {
		return slices.ContainsFunc(questions, provider.Takes)
	})
}

// fileQueries returns the questions about one file, which differ from template in question and subject.
func fileQueries(template query, added, removed []string) []query {
	var queries []query
	add := func(question Question, subjects ...string) {
		for _, subject := range subjects {
			template.question, template.subject = question, subject
			queries = append(queries, template)
		}
	}
	add(GateBearing, template.path)
	add(RouteGate, added...)
	add(RouteCallers, removed...)
	return queries
}

// withDeadline returns a context that ends with errOutOfTime, or when gitvow is interrupted.
func withDeadline(ctx context.Context, deadline time.Duration) (_ context.Context, release func()) {
	ctx, releaseSignals := interruptible(ctx)
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, errOutOfTime)
	return ctx, func() {
		cancel()
		releaseSignals()
	}
}

// askAll puts each query to the providers that take it. Jobs start in the order in which they are returned.
func (p Panel) askAll(ctx context.Context, queries []query) []*job {
	members := make([]member, len(p.Providers))
	for i, provider := range p.Providers {
		members[i].Provider, members[i].version = provider, provider.version(p.Repo.Root)
	}
	var jobs []*job
	for _, q := range queries {
		for i := range members {
			if members[i].Takes(q.question) {
				jobs = append(jobs, &job{query: q, member: &members[i]})
			}
		}
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(concurrency(), len(jobs)) {
		workers.Go(func() {
			for i := next.Add(1); i <= int64(len(jobs)); i = next.Add(1) {
				p.work(ctx, jobs[i-1])
			}
		})
	}
	workers.Wait()
	return jobs
}

func (p Panel) work(ctx context.Context, j *job) {
	record := cacheOf(p.Repo).At(fmt.Sprintf("%q",
		[]string{j.member.version, string(j.question), j.subject, j.path, j.tool, j.content}))
	j.response, j.answered, _ = record.Load()
	if j.answered {
		return
	}
	if ctx.Err() != nil || j.member.givenUp.Load() {
		return
	}
	switch result := p.put(ctx, j.member.Provider, j.query); {
	case result.err == nil:
		j.response, j.answered = result.response, true
		_ = record.Save(j.response) // see cacheOf
	case !errors.Is(result.err, errOutOfTime):
		j.failure = &Failure{
			Provider: j.member.Name,
			Reason:   fmt.Sprintf("provider %s, asked %s, %v", plain.Line(j.member.Name), j.query, result.err),
			Stderr:   stderrLines(result.stderr),
		}
		if result.hopeless {
			j.member.givenUp.Store(true)
		}
	}
}

// attempt is one run of a provider.
type attempt struct {
	outcome
	request  Request
	response Response
	took     time.Duration
}

func (p Panel) put(ctx context.Context, provider Provider, q query) (a attempt) {
	a.request = Request{
		Protocol: Protocol, Question: q.question, Subject: q.subject, Repo: p.Repo.Root, Path: q.path, Tool: q.tool,
	}
	a.err = q.complete(&a.request)
	if a.err != nil {
		if !errors.Is(a.err, errOutOfTime) {
			a.err = errors.New("could not be given the change: " + excerpt(a.err.Error()))
		}
		return a
	}
	start := time.Now()
	program := process{provider.Command, p.Repo.Root, a.request.String() + "\n", provider.timeout()}
	a.outcome = program.run(ctx, func(stdout string) (err error) {
		a.response, err = parseResponse(q.question, stdout)
		return err
	})
	a.took = time.Since(start)
	return a
}
