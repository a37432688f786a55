package agents

import (
	"cmp"
	"os"
	"runtime"
	"strconv"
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

// accountDialect is that of a client which runs PowerShell on Windows, and elsewhere the account's login shell,
// whatever $SHELL says. $SHELL stands in only for an account that a directory service holds.
func accountDialect(getenv func(string) string) call.Dialect {
	if onWindows {
		return call.PowerShell
	}
	accounts, _ := os.ReadFile(accountsFile) // then it holds no account
	shell := cmp.Or(loginShell(string(accounts), os.Getuid()), getenv("SHELL"))
	if call.DialectOf(shell) == call.PowerShell {
		return call.PowerShell
	}
	return bourneDialect(shell)
}

var accountsFile = "/etc/passwd"

func loginShell(accounts string, user int) string {
	const idField, shellField = 2, 6
	for line := range strings.Lines(accounts) {
		fields := strings.Split(strings.TrimSpace(line), ":")
		if len(fields) > shellField && fields[idField] == strconv.Itoa(user) {
			return fields[shellField]
		}
	}
	return ""
}

// bourneDialect is that of a client which runs the given shell if that is Bash or Zsh, and else the system's own.
func bourneDialect(shell string) call.Dialect {
	fallsToZsh := runtime.GOOS == "darwin" && !strings.Contains(shell, "bash")
	if fallsToZsh || call.DialectOf(shell) == call.Zsh {
		return call.Zsh
	}
	return call.Bash
}
