package paths

import "testing"

func TestWindowsPlaces(t *testing.T) {
	layout := Layout{Home: `C:\Users\dev`, Project: `C:\Users\dev\shop`}
	for name, want := range map[string]Place{
		`D:\`: Root, `c:/users`: SystemFolder, `C:\Windows\System32`: SystemFolder, `C:\Program Files\Git`: InSystem,
		`C:\USERS\DEV`: Home, `C:\Users\ana`: Home, `/mnt/c/Users/ana`: Home, `/c/Users/dev`: Home,
		`c:/users/dev/SHOP`: Project, `C:\Users\dev\shop\a`: InProject, `C:\Users\dev\shop2`: InHome,
		`C:\Users\dev\AppData\Local\Temp`: TempFolder, `C:\Users\dev\AppData\Local\Temp\a`: InTemp,
		`D:/tmp/photos`: Elsewhere, `D:\Users\dev\shop`: Elsewhere, `\\nas\share\a`: Elsewhere, `/c/tmp`: Elsewhere,
	} {
		if got := layout.Place(name); got != want {
			t.Errorf("%s is at %v, want %v", name, got, want)
		}
	}
}

func TestFromWindows(t *testing.T) {
	for name, want := range map[string]string{
		`a\b`: "a/b", `\a`: "C:/a", `c:a`: "./a", `d:a`: "D:/a", `a. \b.::$DATA`: "a/b", `..\a`: "../a",
		`NUL`:      "/dev/null",
		`\\?\d:\a`: "D:/a", `\\?\UNC\h\s\a`: `\\h\s/a`, `\\localhost\d$\a`: "D:/a",
	} {
		if got := FromWindows(name, `C:\shop`); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}
