package providers

import (
	"context"
	"io/fs"

	"gitvow/gitx"
)

// Ask puts one question about the working copy of relPath, which may be empty,
// to each provider that takes it. It is for a provider's author, so it runs
// them one by one and leaves the cache alone.
func (p Panel) Ask(ctx context.Context, question Question, subject, relPath string) []Exchange {
	ctx, release := interruptible(ctx)
	defer release()
	objects := p.Repo.Objects()
	defer objects.Close()
	var folder scratch
	defer folder.remove()
	committed := func() ([]byte, error) {
		if relPath == "" {
			return nil, fs.ErrNotExist
		}
		return objects.Read("HEAD:"+relPath, MaxFileSize)
	}
	copies := folder.copies(relPath, committed, fileSide(p.Repo.Abs(relPath)))
	return p.putEach(ctx, query{question: question, subject: subject, path: relPath, tool: "Edit", complete: withCopies(copies)})
}

// Review is Ask for ReviewChange.
func (p Panel) Review(ctx context.Context, changes []gitx.Change, diff Differ) []Exchange {
	ctx, release := interruptible(ctx)
	defer release()
	c := newCommit(p.Repo, changes)
	defer c.close()
	return p.putEach(ctx, c.reviewQuery(ctx, diff))
}

func (p Panel) putEach(ctx context.Context, q query) []Exchange {
	var exchanges []Exchange
	for _, provider := range p.Providers {
		if provider.Takes(q.question) {
			exchange, result := p.put(ctx, provider, q)
			exchange.Output, exchange.Stderr = shown(result.stdout, maxOutputShown), stderrLines(result.stderr)
			exchanges = append(exchanges, exchange)
		}
	}
	return exchanges
}
