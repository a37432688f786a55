package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
)

// Annotations prints a workflow command of GitHub Actions for each place, which shows its text beside that line.
func Annotations(out io.Writer, r Report, places []audit.Place, warnOnly bool) error {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	level := "error"
	if warnOnly {
		level = "warning"
	}
	s := screenOf(out)
	for _, place := range places {
		item := place.Item
		properties := "title=" + property.Replace("gitvow: "+string(item.Status))
		if item.Change.Path != "" {
			properties += ",file=" + property.Replace(plain.Line(item.Change.Path))
		}
		if place.Line > 0 {
			properties += fmt.Sprint(",line=", place.Line)
		}
		what := plain.Line(cmp.Or(place.Signal.Title, plain.Join(": ", item.Finding.Text, reasonOf(item))))
		advice, command := r.remedy(item)
		text := plain.Join("\n", what+" ("+item.Commit.ID.Short()+")", r.why(item), advice, command)
		s.line("::", level, " ", properties, "::", message.Replace(text))
	}
	return s.Flush()
}
