package signals

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

func TestExpectedCommitsAreReadUnderTheirOwnParentsAttributes(t *testing.T) {
	const marked, others = "auth/roles.go linguist-generated\n", 3 * gitx.MostAtOnce
	attributes := []string{"", "", marked, marked, marked, "", ""}
	var stream strings.Builder
	for i, text := range attributes {
		fmt.Fprintf(&stream, "commit refs/heads/line\ncommitter A <a@example.test> 1 +0000\ndata 1\n%d\n", i)
		written := files{attributesFile: text, "auth/roles.go": fmt.Sprintf("package auth\n\nvar Limit = %d\n", i)}
		for other := range others {
			written[fmt.Sprintf("a/%d.txt", other)] = fmt.Sprintln(i, other)
		}
		for path, content := range written {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
		}
	}
	repo := gittest.New(t)
	repo.Import([]byte(stream.String()))
	objects := repo.Objects()
	defer objects.Close()
	var commits []*gitx.Commit
	for c, err := range repo.Log(t.Context(), gitx.LogRequest{Revisions: []string{"line"}, Changes: true}) {
		if err != nil {
			t.Fatal(err)
		}
		commits = append(commits, c)
	}

	reader, p := NewReader(objects), policy.Stack(nil, policy.Engines{})
	reader.Expect(commits)
	var asked []string
	for _, c := range commits {
		found, err := reader.Read(t.Context(), p, gate.Changes{Parent: c.Parent(), Files: c.Changes, Content: objects})
		if err != nil {
			t.Fatal(err)
		}
		if len(found) > 0 {
			asked = append(asked, c.Subject())
		}
	}
	if want := []string{"6", "2", "1", "0"}; !slices.Equal(asked, want) {
		t.Errorf("the commits asked about are %v, want %v", asked, want)
	}
}
