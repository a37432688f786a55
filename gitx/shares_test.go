package gitx

import "testing"

func TestOnlyServersAlreadyInUseAreLookedAt(t *testing.T) {
	for path, want := range map[string]bool{
		`C:\shop\a`: false, `a\b`: false, `\a`: false, `\\?\C:\a`: false, `\\wsl$\Ubuntu\a`: false,
		`\\Office\team\a`: false, `//office/ana/a`: false, `\\?\UNC\office\ana`: false,

		`\\far\share\a`: true, `//far/share`: true, `\/far\share`: true, `\\far`: true, `\\\far\share`: true,
		`\\office.invalid\ana`: true, `\\office@SSL\dav`: true, `\\localhost@8080\dav`: true, `\\*\share`: true,
		`\\?\UNC\far\share`: true, `\\.\unc\far\share`: true, `\??\UNC\far\share`: true,
		`\\?\GLOBALROOT\Device\Mup\far\share`: true, `\\.\C:\..\UNC\far\share`: true,
		`\\.\UNC\office\..\far\share`: true,
	} {
		if got := foreignTo(path, `C:\shop`, `\\office\ana`, ""); got != want {
			t.Errorf("%s is foreign: %v, want %v", path, got, want)
		}
	}
}
