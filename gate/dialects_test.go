package gate_test

import (
	"testing"

	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/engines"
	"gitvow/gate/scene"
	"gitvow/gitx/gittest"
)

func TestWhatIsKeptInOtherShells(t *testing.T) {
	repo := gittest.New(t)
	for _, name := range []string{"a/x.mov", "a/.y", "b/my notes.txt"} {
		repo.Write(name, name)
	}
	for _, c := range []struct {
		dialect    call.Dialect
		line, want string
	}{
		{call.PowerShell, `Remove-Item a\*`, "a/.y a/x.mov"},
		{call.PowerShell, `gci -Recurse -Filter *.mov | ri`, "a/x.mov"},
		{call.PowerShell, `gci a | ? Length -gt 1 | % { $_.Delete() }`, "a/.y a/x.mov"},
		{call.PowerShell, `'' | Set-Content 'b\my notes.txt'`, "b/my notes.txt"},
		{call.PowerShell, `New-Item a\x.mov -Force`, "a/x.mov"},
		{call.PowerShell, `Move-Item a\.y a\x.mov -Force`, "a/x.mov"},
		{call.PowerShell, `Move-Item a\.y a\x.mov; Add-Content a\x.mov 1; ri b -r -WhatIf`, ""},
		{call.Cmd, `del /q b`, "b/my notes.txt"},
		{call.Cmd, `echo.>a\x.mov`, "a/x.mov"},
		{call.Zsh, `f="b/my notes.txt"; rm $f`, "b/my notes.txt"},
	} {
		g := gate.Gate{Home: repo.Home, Engines: engines.All(), Organisation: t.TempDir()}
		made := call.Call{Kind: call.Shell, Dir: repo.Root, Dialect: c.dialect, Command: c.line}
		v, err := g.Judge(t.Context(), scene.Of(made, repo.Home))
		if err != nil {
			t.Fatal(err)
		}
		wantKeptInSilence(t, repo, v, c.line, c.want)
	}
}
