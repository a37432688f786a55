package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"gitvow/findings/plain"
)

// client runs "gh api" or "glab api" in a repository, whose remotes tell it the project.
type client struct{ program, dir string }

func (c client) api(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, c.program, append([]string{"api"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = c.dir, strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%[1]s is not installed; install it, and log in with '%[1]s auth login'", c.program)
	case err != nil:
		return nil, c.failure(cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return out, nil
}

func (c client) failure(said string) error {
	advice := "check '" + c.program + " auth status', and that the token may read the repository and its pull requests"
	if strings.Contains(strings.ToLower(said), "rate limit") || strings.Contains(said, "HTTP 429") {
		advice = "try again later, or ask for a shorter range"
	}
	said = plain.Line(plain.Brief(said, 500))
	return fmt.Errorf("%s could not read the approvals (%s); %s", c.program, said, advice)
}

// graphQL returns a query's data. An answer with an error in it is refused whole, though it has some.
func graphQL[Data any](ctx context.Context, c client, query string, variables ...string) (Data, error) {
	var answer struct {
		Data   Data
		Errors []struct{ Message string }
	}
	out, err := c.api(ctx, query, append([]string{"graphql", "-F", "query=@-"}, variables...)...)
	if err != nil {
		return answer.Data, err
	}
	if err := json.Unmarshal(out, &answer); err != nil {
		return answer.Data, c.failure(err.Error())
	}
	if len(answer.Errors) > 0 {
		return answer.Data, c.failure(answer.Errors[0].Message)
	}
	return answer.Data, nil
}

// connection is one page of a GraphQL list.
type connection[Node any] struct {
	Nodes    []Node
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}
