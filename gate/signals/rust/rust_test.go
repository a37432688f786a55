package rust

import (
	"testing"

	"gitvow/gate/signals/code"
)

func TestWhichLinesAreInTests(t *testing.T) {
	for head, want := range map[string]bool{
		"mod tests":                                    true,
		"#[cfg(test)]\nmod probes":                     true,
		"#[cfg(test)] mod probes":                      true,
		"#[allow(unused)]\n#[cfg(test)]\nimpl Door":    true,
		"#[tokio::test]\n#[ignore]\nasync fn opens()":  true,
		"#[cfg(all(test, unix))]\nfn open()":           true,
		`#[cfg(any(test, feature = "testing"))] mod a`: true,
		`#[cfg(any(test, feature = "local"))] mod a`:   false,
		"#[cfg(not(test))]\nfn open()":                 false,
		"#[cfg(test)]\nuse a::b;\nfn open()":           false,
		"mod attestation":                              false,
		"#[cfg(\nfn open()":                            false,
	} {
		source := code.Parse(code.Rust, head+" {\n    inside();\n}\nfn after() {}\n")
		last := source.Statements[len(source.Statements)-1].Line()
		if InTest(source, last-2) != want || InTest(source, last) {
			t.Errorf("%q: want %v inside it, and false after it", head, want)
		}
	}
}
