package signals

import (
	"fmt"
	"testing"
)

func TestASwapBetweenTheSameLinesIsNotHarmless(t *testing.T) {
	swap := func(path, content, rule string) example {
		before, after := fmt.Sprintf(content, "true", "false"), fmt.Sprintf(content, "false", "true")
		return example{path, files{path: before}, files{path: after}, []string{path + " " + rule}}
	}
	check(t, []example{
		swap("auth/can.go", "package auth\n\nfunc Can(r int) (ok bool) {\n"+
			"\tif r == 1 {\n\t\ta()\n\t\tok = %s\n\t\tb()\n\t}\n"+
			"\tif r == 2 {\n\t\ta()\n\t\tok = %s\n\t\tb()\n\t}\n\treturn\n}\n", "authorization-code"),
		swap("auth/can.ex", "def can(:staff)\ndo\n%s\nend\ndef can(:guest)\ndo\n%s\nend\n", "authorization-code"),
		swap("Jenkinsfile", "stage('a')\n{\n%s\n}\nstage('b')\n{\n%s\n}\n", "ci-definition"),
	})
}
