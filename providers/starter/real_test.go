//go:build real && unix

package starter

import "testing"

func TestPythonAndNode(t *testing.T) {
	for _, lang := range []string{"python", "node"} {
		t.Run(lang, func(t *testing.T) { answersEveryQuestion(t, lang) })
	}
}
