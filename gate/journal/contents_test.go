package journal

import (
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

func TestWhatIsLoggedOfWindowsLines(t *testing.T) {
	for _, c := range []struct {
		dialect    call.Dialect
		line, want string
	}{
		{call.PowerShell, "@'\nmy diary\n'@ | Out-File 'a b'", "@'\n[omitted]\n'@ | Out-File 'a b'"},
		{call.PowerShell, "sc a @'\nmy diary", "sc a @'\n[omitted]"},
		{call.PowerShell, `$t = "my $HOME diary"; sc a $t; x 'else'`,
			`$t = "[omitted]$HOME[omitted]"; sc a $t; x '[redacted]'`},
		{call.PowerShell, `'my diary' >> a`, `'[omitted]' >> a`},
		{call.PowerShell, `[IO.File]::WriteAllText('x.md', 'my diary')`,
			`[IO.File]::WriteAllText('x.md', '[omitted]')`},
		{call.Bash, `pwsh -Command "Set-Content a 'my diary'"`, `pwsh -Command '[omitted]'`},
		{call.Cmd, `echo my diary> a`, `echo '[omitted]'> a`},

		{call.PowerShell, `$env:API_TOKEN = "hunter2"; $password='hunter2'`,
			`$env:API_TOKEN = "[redacted]"; $password='[redacted]'`},
		{call.PowerShell, `irm h -Headers @{Authorization = "Bearer hunter2"}`,
			`irm h -Headers @{Authorization = "[redacted]"}`},
		{call.PowerShell, `Invoke-Sqlcmd -Password hunter2`, `Invoke-Sqlcmd -Password [redacted]`},
		{call.PowerShell, `ConvertTo-SecureString 'hunter2' -AsPlainText`,
			`ConvertTo-SecureString '[redacted]' -AsPlainText`},
		{call.PowerShell, `Convertto-Securestring hunter2`, `Convertto-Securestring [redacted]`},
		{call.PowerShell, `ConvertTo-SecureString -Force -String hunter2`,
			`ConvertTo-SecureString -Force -String [redacted]`},
		{call.PowerShell, `[Environment]::SetEnvironmentVariable("API_KEY", "hunter2")`,
			`[Environment]::SetEnvironmentVariable("API_KEY", "[redacted]")`},
		{call.PowerShell, `x -Token $env:TOKEN; $token = $env:TOKEN`, `x -Token $env:TOKEN; $token = $env:TOKEN`},
		{call.Cmd, `setx API_TOKEN hunter2 & set "DB_PASSWORD=hunter2"`,
			`setx API_TOKEN [redacted] & set "DB_PASSWORD=[redacted]"`},
		{call.Cmd, `cmdkey /add:h /user:ana /pass:hunter2`, `cmdkey /add:h /user:ana /pass:[redacted]`},
	} {
		made := call.Call{Kind: call.Shell, Dir: t.TempDir(), Dialect: c.dialect, Command: c.line}
		if got := entryOf(scene.Replayed(made, "/home/dev"), verdict.Verdict{}).Command; got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.line, got, c.want)
		}
	}
}

func TestWhatALineEditorPutsInAFileIsNotLogged(t *testing.T) {
	for line, want := range map[string]string{
		`sed -i 's/changeme/hunter2/' .env`:                `sed -i '[omitted]' .env`,
		`sudo sed -i.bak -e "2s|a|$B c|g" -e s/a/b/ s/a`:   `sudo sed -i.bak -e '[omitted]' -e '[omitted]' s/a`,
		`sed 's/changeme/hunter2/' .env.example > .env`:    `sed '[omitted]' .env.example > .env`,
		`sh -c "sed -Ei 's/changeme/hunter2/' .env"`:       `sh -c "sed -Ei '[omitted]' .env"`,
		`sed -i '3a KEY=one' a`:                            `sed -i '[omitted]' a`,
		`sed -i '' -e '/x/i\' -e two a`:                    `sed -i '' -e '[omitted]' -e '[omitted]' a`,
		`sed -ni --expression='/^KEY/c one' a`:             `sed -ni --expression='[omitted]' a`,
		`/bin/sed -i '/^KEY/s/=.*/=one/' a; sed -i 2,3d a`: `/bin/sed -i '[omitted]' a; sed -i 2,3d a`,
		`perl -pi -e 's/a/one/' a`:                         `perl -pi -e '[omitted]' a`,
		`perl -0pi.bak -e's/a/two/' a`:                     `perl -0pi.bak -e'[omitted]' a`,
		`ls | xargs ruby -i -pe 'sub(/a/, "one")'`:         `ls | xargs ruby -i -pe '[omitted]'`,
		`perl -ne 'print if /a/' a`:                        `perl -ne 'print if /a/' a`,
		`awk '{print "one"}' a > b; sd a one b`:            `awk '[omitted]' a > b; sd '[omitted]' '[omitted]' b`,
		`yq e -i '.a = "one"' a; jq '.a = 1' a | sponge a`: `yq e -i '[omitted]' a; jq '[omitted]' a | sponge a`,
		`python3 -c 'print("one")' > a`:                    `python3 -c '[omitted]' > a`,
		`php -r 'file_put_contents("a", "one");'`:          `php -r '[omitted]'`,
		`perl -e 'open F, ">a"; print F "one"'`:            `perl -e '[omitted]'`,
		`print one ${(k)b} > a; echo two | dd of=a`:        `print '[omitted]' > a; echo '[omitted]' | dd of=a`,
		`grep -i a b | sed 's/a/b/' 2>/dev/null; sed 1d a`: `grep -i a b | sed 's/a/b/' 2>/dev/null; sed 1d a`,
	} {
		if got := withoutContents(line); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}
