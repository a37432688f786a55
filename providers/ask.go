package providers

import (
	"context"
	"io/fs"

	"gitvow/gitx"
)

// Exchange is one question put to one provider.
type Exchange struct {
	Provider     string   `json:"provider"`
	Request      Request  `json:"request"`
	Response     Response `json:"response,omitzero"`
	Failure      string   `json:"failure,omitempty"` // why there is no Response
	Output       string   `json:"stdout"`            // shortened, and made one line of text
	Stderr       []string `json:"stderr,omitempty"`
	Milliseconds int64    `json:"milliseconds"`
}

// Failed reports whether the provider gave no usable answer.
func (e Exchange) Failed() bool { return e.Failure != "" }

// Raises reports whether the response would put anything on the card.
func (e Exchange) Raises() bool { return e.Response.Answer == Yes || len(e.Response.Remarks) > 0 }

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
	return p.putEach(ctx,
		query{question: question, subject: subject, path: relPath, tool: "Edit", complete: withCopies(copies)})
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
			result := p.put(ctx, provider, q)
			exchange := Exchange{
				Provider: provider.Name, Request: result.request, Response: result.response,
				Output: shown(result.stdout, maxOutputShown), Stderr: stderrLines(result.stderr),
				Milliseconds: result.took.Milliseconds(),
			}
			if result.err != nil {
				exchange.Failure = result.err.Error()
			}
			exchanges = append(exchanges, exchange)
		}
	}
	return exchanges
}
