package call

import "testing"

func TestDialectOf(t *testing.T) {
	for shell, want := range map[string]Dialect{
		"": Bash, "/bin/bash": Bash, "/usr/bin/fish": Bash, `C:\Program Files\Git\bin\bash.exe`: Bash,
		"/bin/zsh": Zsh, "/opt/zsh/bin/bash": Bash, "zsh-5.9": Zsh,
		"pwsh": PowerShell, "PowerShell": PowerShell, `C:\Program Files\PowerShell\7\PWSH.EXE`: PowerShell,
		`C:\WINDOWS\system32\cmd.exe`: Cmd,
	} {
		if got := DialectOf(shell); got != want {
			t.Errorf("DialectOf(%q) = %v, want %v", shell, got, want)
		}
	}
}
