package call

import (
	"fmt"
	"strings"
)

// Dialect is the language of a shell line.
type Dialect uint8

// The dialects. Bash also stands for sh, and for any shell that has no dialect of its own.
const (
	Bash Dialect = iota
	Zsh
	PowerShell
	Cmd
)

// DialectOf returns the dialect of a shell, given by its name or by a path of any system.
func DialectOf(shell string) Dialect {
	name := strings.ToLower(shell[strings.LastIndexAny(shell, `/\`)+1:])
	name, _, _ = strings.Cut(strings.TrimSuffix(name, ".exe"), "-") // as in zsh-5.9 and pwsh-preview
	switch name {
	case "zsh":
		return Zsh
	case "pwsh", "powershell":
		return PowerShell
	case "cmd":
		return Cmd
	}
	return Bash
}

// String returns the name by which users and the call log know the dialect.
func (d Dialect) String() string {
	return [...]string{Bash: "bash", Zsh: "zsh", PowerShell: "powershell", Cmd: "cmd"}[d]
}

// MarshalText returns the dialect's name.
func (d Dialect) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a dialect's name.
func (d *Dialect) UnmarshalText(name []byte) error {
	for known := Bash; known <= Cmd; known++ {
		if known.String() == string(name) {
			*d = known
			return nil
		}
	}
	return fmt.Errorf("unknown shell %q: use bash, zsh, powershell or cmd", name)
}
