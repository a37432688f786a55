package gate_test

import (
	"path/filepath"
	"testing"

	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

func TestATargetIsFoundHoweverItIsSpelled(t *testing.T) {
	w := newWorld(t)
	w.Git("remote", "add", "origin", "https://example.test/shop.git")
	gittest.WriteFile(t, filepath.Join(w.Home, ".kube", "config"), "current-context: dev\n")
	w.policy(verdict.User, `
inherit: false
bash_deny:
  - {program: git, verbs: [push], target: 'shop.git branch=staging$'}
  - {program: [kubectl, helm], verbs: [apply, logs, upgrade], target: 'namespace=prod$'}`)
	w.expect(`
		deny       git push origin feat staging
		deny       git push --recurse-submodules check origin staging
		deny       git push -uo ci.skip origin +feat:heads/staging
		deny       git push origin 'refs/heads/*:refs/heads/*'
		deny       git push origin :
		deny       git push --al origin
		deny       git -c remote.origin.push=HEAD:staging push
		no-opinion git push origin feat staging:other
		no-opinion git push -o staging origin feat
		deny       git switch staging && git push
		deny       git branch -M staging && git push origin HEAD
		no-opinion git switch -c feat && git push -u origin HEAD
		no-opinion git push
		deny       kubectl apply -nprod
		deny       kubectl apply -Rn prod -f dir
		deny       kubectl --namespace dev apply -n=prod
		deny       kubectl apply -n prod -ojson -fnginx.yaml
		deny       kubectl logs -fn prod web
		deny       helm upgrade -inprod shop chart
		deny       HELM_NAMESPACE=prod helm upgrade shop chart
		no-opinion kubectl apply -n prod --namespace dev`)
}

func TestAPushTargetFollowsGitsSettings(t *testing.T) {
	const fork = "[remote \"origin\"]\nurl = https://example.test/fork\n"
	const live = "[remote \"live\"]\nurl = https://example.test/live\n"
	for settings, want := range map[string]string{
		fork + live: "no-opinion",
		fork + "pushurl = https://example.test/live\n":                                "deny",
		fork + "url = https://example.test/live\n":                                    "deny",
		fork + "[url \"https://example.test/live\"]\npushInsteadOf = https://\n":      "deny",
		fork + live + "[remote]\npushDefault = live\n":                                "deny",
		fork + live + "[branch \"main\"]\nremote = live\n":                            "deny",
		fork + live + "[branch \"main\"]\nremote = live\npushRemote = origin\n":       "no-opinion",
		fork + "[branch \"main\"]\nmerge = refs/heads/live\n":                         "no-opinion",
		fork + "[branch \"main\"]\nmerge = refs/heads/live\n[push]\ndefault=upstream": "deny",
	} {
		t.Run("", func(t *testing.T) {
			t.Log(settings)
			w := newWorld(t)
			w.Write(".git/included", settings)
			w.Git("config", "include.path", "included")
			w.policy(verdict.User, "inherit: false\nbash_deny: [{program: git, verbs: [push], target: '[/=]live'}]")
			w.expect(want + " git push")
		})
	}
}
