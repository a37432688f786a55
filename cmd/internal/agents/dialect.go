package agents

import (
	"runtime"
	"strings"

	"gitvow/gate/call"
)

const onWindows = runtime.GOOS == "windows"

// systemDialect is that of a client which runs PowerShell on Windows, and Bash elsewhere.
func systemDialect() call.Dialect {
	if onWindows {
		return call.PowerShell
	}
	return call.Bash
}

// usersDialect is that of a client which runs PowerShell on Windows, and the user's own shell elsewhere.
func usersDialect(getenv func(string) string) call.Dialect {
	if onWindows {
		return call.PowerShell
	}
	return call.DialectOf(getenv("SHELL"))
}

// bourneDialect is that of a client which runs the given shell if that is Bash or Zsh, and else the system's own.
func bourneDialect(shell string) call.Dialect {
	fallsToZsh := runtime.GOOS == "darwin" && !strings.Contains(shell, "bash")
	if fallsToZsh || call.DialectOf(shell) == call.Zsh {
		return call.Zsh
	}
	return call.Bash
}
