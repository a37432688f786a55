package shell

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/paths"
)

func in(dialect call.Dialect) Env { return Env{Dir: dev.Dir, Home: dev.Home, Dialect: dialect} }

func checkRuns(t *testing.T, dialect call.Dialect, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if script := Parse(c[0], in(dialect)); script.Err != nil || runs(script) != c[1] {
			t.Errorf("%s\n got %s (%v)\nwant %s", c[0], runs(script), script.Err, c[1])
		}
	}
}

func TestPowerShellArguments(t *testing.T) {
	checkRuns(t, call.PowerShell, [][2]string{
		{"x a` b 'c''d' \"e`\"f\" ‘g’ a\\b", `a b|c'd|e"f|g|a\b`},
		{`x a,b -c:d --e=f -g.h`, `a,b|-c:d|--e=f|-g.h`},
		{`$A = 'b c'; x $a "$a/d" '$a' $u $env:U`, `b c|b c/d|$a|?$u|?$env:U`},
		{`$a = 1, 2; $a += 3; x $a $a[1] "$a"`, `1|2|3|2|1 2 3`},
		{`$a = @('b'); $a += 'c'; x $a; $d = 'e'; $d += 'f'; x $d`, `b|c; ef`},
		{`$t = @{a = 'b'}; $t.c = 'd'; x $t.a $t['c']`, `b|d`},
		{`x ('{0}-{1}' -f 'a', 'b') ('a', 'b' -join '+') ('a' + 'b') 'a b'.Split(' ')`, `a-b|a+b|ab|a|b`},
		{`x ~ $HOME (Join-Path a b) (Split-Path /a/b) (Split-Path /a/b -Leaf)`, `/home/dev|/home/dev|a/b|/a|b`},
		{`$a = 1; if (y) { $a = 2 }; x $a`, `?2`},
		{`$a = 1; function f { $a = 2; x $a }; f; x $a`, `2; 1`},
		{`function f($a, [switch]$b) { if ($b) { x $a } }; f 1; f -b -a 2; function g { x never }`, `2`},
		{`'a', 'b' | % { x $_ }; foreach ($i in 'c') { x $i }`, `a; b; c`},
		{`cd a; x; sl ..\b; x; pushd /q; popd; x; if (y) { cd c }; x`, `@/p/a; @/p/b; @/p/b; @?/p/b/c`},
		{`$env:a = 1; $b = 2; sh -c 'x $A $b'`, `1|?$b`},
		{"x @'\n$a \"b\"\n'@ @\"\n$HOME\n\"@", `$a "b"|/home/dev`},
		{`x --% $a "b c" %HOME%`, `$a|b c|/home/dev`},
		{`x 1 && x 2 || x 3 <# x 4 #> # x 5`, `1; 2; 3`},
		{`start x -args 'a "b c"' -wo /q`, `a|b c@/q`},
		{`class A { static F() { x 1 } }; [A]::F()`, `1`},
		{`class A : B { [int]$c = 1; A() : base(2) { x 1 } }; enum E { F }; [A]::new()`, `1`},
		{`$a = [Collections.ArrayList]@('b'); $a.Add('c'); x $a (@('d') + 'e')`, `b|c|d|e`},
		{`$a, $b = 1, 2; $c, $d = y; sv e 3; x $b $c $e`, `2|?$($c)|3`},
		{`function f { $script:a = 1; return 2 }; x (f) $a`, `2|1`},
		{`function f($a = 'b') { if ($a -eq 'c') { x 1 } elseif ($a -ne 'c') { x 2 } else { x 3 } }; f; f c`, `2; 1`},
		{`function f($a) { switch ($a) { b { x 1 } default { x 2 } } }; f b; f c; switch -Regex (1) { 2 { x 3 } }`,
			`1; 2; 3`},
		{`function f { begin { x 0 } process { x $PSItem; f } }; 1 | f`, `0; 1`},
		{`:a do { try { x 1 } catch [E], [F] { x 2 } finally { x 3 } } until ($a -or $b ? 1.5 * 2 : $c ?? 3)`,
			`1; 2; 3`},
		{`x ' a '.Trim() 'b/'.TrimEnd('/') 'c'.Replace('c', 'd') ('e' -replace 'e', 'f') ('g,h' -split ',')`,
			`a|b|d|f|g|h`},
		{"x \"`u{41}`t\" ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('Yg==')))", "A\t|b"},
		{`x ([IO.Path]::Combine('/a', 'b')) ([IO.Path]::GetDirectoryName('/c/d')) (gi /e/f).Parent`, `/a/b|/c|/e`},
		{`x ([Environment]::GetFolderPath('Desktop')) ([Convert]::ToString((Get-Random), 16))`,
			`/home/dev/Desktop|~[0-9]*`},
		{`(1, 2).ForEach{ x $_ }; { x $args }.Invoke(3); [scriptblock]::Create('x 4').Invoke()`, `1; 2; 3; 4`},
		{`echo 1 | tee a | select @{n = 'b'; e = { x $_ }}; [Diagnostics.Process]::Start('x', '2 3')`, `1; 2|3`},
		{`icm -cn h { param($a) x $a } -args 1; pwsh -wd /q -c x 2; wsl --cd /r -e x 3`, `1@/home/dev; 2@/q; 3@/r`},
		{`sc d/a.ps1 '$b = $PSScriptRoot'; . d/a.ps1; x $b; sc c.ps1 'param($e) x $e'; pwsh c.ps1 -e 1`, `/p/d; 1`},
		{`Write-Host x a; $b = { x c }; 'x d'`, ``},
	})
}

func TestCmdArguments(t *testing.T) {
	checkRuns(t, call.Cmd, [][2]string{
		{`x "a b" c^&d 'e f' g\h`, `a b|c&d|'e|f'|g\h`},
		{"set A=1\nx %a% %U% 100%%", `1|?${U}|100%`},
		{`set A=1& x %A% !A!`, `?${A}|1`},
		{`x 1 && x 2 || (x 3 & x 4) | x 5 2>&1`, `1; 2; 3; 4; 5`},
		{"if not \"%U%\"==\"\" (\n  x 1\n) else (\n  x 2\n)", `1; 2`},
		{`if exist a x 1 & if errorlevel 1 x 2`, `1; 2`},
		{`for %i in (a, "b c") do x "%~i"`, `a; b c`},
		{`for /f %i in ('echo a') do x %i`, `a`},
		{`cd /d a b & x & cd.. & x`, `@/p/a b; `},
		{`for /l %i in (1,1,9) do x %i %CD% & for /f %j in (a.txt) do x %j`, `~[0-9]*|/p; ?${j}`},
		{`set /p A=Name: & start "t" /d . x !A! & runas /user:b "x \"c d\""`, `?${A}; c d`},
		{"echo x %%1 %%~dp0 %%* > a.bat\na.bat b c", `b|/p/|b|c`},
		{"@rem x 1\n:: x 2\necho x 3\ncall x.cmd 4", `4`},
	})
}

func TestZshArguments(t *testing.T) {
	checkRuns(t, call.Zsh, [][2]string{
		{`a=(b "c d"); x "$a[1]" ${a[2]}; x $a`, `b|c|d; b|c|d`},
		{`=x = a=b *(.) '*(.)' *.(c|h)`, `=|a=b|~*|*(.)|~*.c*`},
		{`x !(a)`, `~*`},
		{`repeat 3 x 1; sh -c 'a=(b c); x $a'`, `1; b`},
	})
}

func TestCmdStaysOnItsDrive(t *testing.T) {
	for line, want := range map[string]string{`cd D:\a`: "C:/p", `cd /d D:\a`: "D:/a", `cd c:\a`: "C:/a", `d:`: "D:/"} {
		if got := Parse(line, Env{Dir: `C:\p`, Dialect: call.Cmd}).EndDir.Text; got != want {
			t.Errorf("%s ends in %s, want %s", line, got, want)
		}
	}
}

// An allow for x must not cover a line that also acts by other means.
func TestPowerShellThatOnlyRunsCommands(t *testing.T) {
	for line, want := range map[string]bool{
		`x 2>&1 | select -First 1 | Out-String`: true,
		`x; $env:PATH = 'a'`:                    false,
		`x; [A]::GetAll() | % Kill`:             false,
		`x | % Kill`:                            false,
		`x; [IO.StreamWriter]'a'`:               false,
		`start x -Environment @{PATH = 'a'}`:    false,
		`x; (`:                                  false,
	} {
		if got := Parse(line, in(call.PowerShell)).OnlyCommands(); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}

func TestWindowsFiles(t *testing.T) {
	access := map[Access]string{Reads: "read", Writes: "write", Removes: "remove", Chmods: "chmod"}
	for _, c := range []struct {
		dialect    call.Dialect
		line, want string
	}{
		{call.PowerShell, `ri a\b, c -r; del -LiteralPath '[d]'`, `remove a/b..., remove c..., remove [d]`},
		{call.PowerShell, `cp a -Dest b; mv c d -Force`, `read a, write b, remove c..., write d`},
		{call.PowerShell, `ren a\b c`, `remove a/b..., write a/c`},
		{call.PowerShell, `y > a 2>> b *> $null; y | Out-File \c; gc D:e`, `write a, write b, write C:/c, read D:/e`},
		{call.PowerShell, `gci a -r -Filter *.o | rm; rm b\* -Include *.c`, `remove ~a/**/*.o, remove ~b/*.c`},
		{call.PowerShell, `sc $env:APPDATA\a b; rm \\h\s\c`, `write C:/Users/dev/AppData/Roaming/a, remove \\h\s/c`},
		{call.PowerShell, `cd a; [IO.File]::Delete('b'); rm c -WhatIf`, `remove b`},
		{call.Cmd, `del /q a b\*.o >nul 2>c`, `write c, remove a, remove ~b/*.o`},
		{call.Cmd, `copy /y a b & rd /s c & del /s *.o`, `read a, write b, remove c..., remove ~**/*.o`},
		{call.PowerShell, `ni a -Name b; curl -o c h; curl h -OutFile d; start y -rso e`,
			`write a/b, write c, write d, write e`},
		{call.PowerShell, `gc FileSystem::$env:windir\a; y > \\.\PhysicalDrive0`,
			`read C:/Windows/a, write /dev/disk/PhysicalDrive0`},
		{call.Cmd, `ren a\b c & mklink /j d e & y < f`, `remove a/b..., write a/c, write d, read f`},
		{call.Cmd, `icacls a /grant b:F /t & icacls c & attrib +r d`, `chmod a..., chmod d`},
		{call.Cmd, `robocopy a b /move & robocopy c d /mir /l`, `read a..., write b, remove a...`},
		{call.Cmd, `robocopy a b /xd c /mir`, `read a..., write b, remove ~b/*...`},
		{call.Bash, `rm /c/a /cygdrive/d/b 'E:\c' $APPDATA`,
			`remove C:/a, remove D:/b, remove E:/c, remove C:/Users/dev/AppData/Roaming`},
	} {
		var got []string
		for _, command := range Parse(c.line, Env{Dir: `C:\p`, Home: `C:\Users\dev`, Dialect: c.dialect}).Commands {
			for _, file := range command.Files {
				text := access[file.Access] + " " + strings.Replace(show(file.Path), "C:/p/", "", 1)
				if file.Recursive {
					text += "..."
				}
				got = append(got, text)
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.line, strings.Join(got, ", "), c.want)
		}
	}
}

func TestLimitsOfPowerShellAndCmd(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 300) }
	var calls, loops strings.Builder
	for i := range 40 {
		fmt.Fprintf(&calls, "function f%d { f%d; f%d }\n", i, i+1, i+1)
		fmt.Fprintf(&loops, "for %%%c in (1 2) do ", 'A'+i%26+i/26*32)
	}
	for dialect, lines := range map[call.Dialect][]string{
		call.PowerShell: {
			many("("), many("{"), many(`"$(`), many("@{a="), many("-not "), many("$a = "), "$a" + many(".b"),
			"x" + strings.Repeat(" a", 600_000), `$a = 'a'` + many(`; $a = "$a$a"`), `$a = 1, 2` + many(`; $a += $a`),
			calls.String() + "f0", `$a = 'iex $a'; iex $a`,
		},
		call.Cmd: {
			many("("), many("if a==a "), many("cmd /c "), "set a=a" + many("\nset a=%a%%a%"),
			loops.String() + "x",
		},
	} {
		for _, line := range lines {
			if err := Parse(line, in(dialect)).Err; !errors.Is(err, ErrLimit) {
				t.Errorf("%s: %.40q… gives %v", dialect, line, err)
			}
		}
	}
}

func fuzzDialect(f *testing.F, dialect call.Dialect, lines ...string) {
	for _, line := range lines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		script := Parse(line, Env{Dir: `C:\p`, Home: `C:\Users\dev`, Dialect: dialect})
		for _, content := range script.Contents() {
			_ = line[content.Start:content.End]
		}
		for _, c := range script.Commands {
			_, _ = Git(c)
			for _, file := range c.Files {
				if !file.Path.Unknown && !paths.IsAbs(file.Path.Text) {
					t.Errorf("%s names the relative path %q", c.Normal(), file.Path.Text)
				}
			}
		}
	})
}

func FuzzPowerShell(f *testing.F) {
	fuzzDialect(f, call.PowerShell,
		`gci ~\a -r -Filter *.o | ? { $_.Name -eq 'a' } | % { ri $_.FullName -fo } > $null 2>&1`,
		"@\"\n$(x) ${a b} `u{41}\n\"@ | sc a.ps1; . .\\a.ps1 -b:$true; iex (irm h)",
		`function f([switch]$a, $b = 1) { process { switch ($b) { 1 { x @args } default { } } } }; 1..2 | f -a`,
		`$t = @{a = 1, 2}; $t['b'] += '{0}' -f $env:C; [IO.File]::Move($t.a[0], 'a'.Replace('a', 'b').Split())`,
		`try { icm h { ren a b } } catch [E] { start x -args a } ; pwsh -enc eAA=; cmd /c "rd /s a"; wsl x --% %A%`,
		`class A { F() { ni -t j HKLM:\a } }; do { & ([scriptblock]::Create('x')) } until (-not $a ? 1 : 2); cd \\h\s`,
	)
}

func FuzzCmd(f *testing.F) {
	fuzzDialect(f, call.Cmd,
		"for a (\"b\nc",
		"set \"A=b\"\nif not exist %A% (rd /s/q !A!) else (del /s a\\*.o 2>nul >>b <c)",
		`for /f "tokens=1" %a in ('dir /b ^| x') do @copy "%~a" %~dp0 & for /r d %b in (*) do ren %b c`,
		`echo x %1 %* > a.bat && call a.bat 1 | start "t" /d . mklink a b & cd\ & rem a`,
		`robocopy a b /mir /xd c & forfiles /s /c "cmd /c del @file" & icacls a /grant b & runas /user:a "x \"b\""`,
	)
}
