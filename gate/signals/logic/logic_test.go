package logic

import (
	"testing"

	"gitvow/gate/signals/code"
)

func differenceOf(language *code.Language, before, after string) Difference {
	change := Change{Old: code.Parse(language, before), New: code.Parse(language, after), Place: Server}
	commit := Commit{Changes: func() []Change { return []Change{change} }}
	return commit.Difference(change)
}

func TestFactsAddUp(t *testing.T) {
	versions := []string{
		"def may(user):\n    return user.old\n",
		"def may(actor):\n    log.info(actor)\n    return actor.old\n",
		"def may(actor):\n    return actor.new\ndef size():\n    return 1\n",
		"def size():\n    return 2\ndef may(one):\n    return one.new\n",
	}
	sum := map[string]int{}
	add := func(d Difference, times int) {
		for _, fact := range d.Added {
			sum[fact.Text] += times
		}
		for _, fact := range d.Removed {
			sum[fact.Text] -= times
		}
	}
	for i, version := range versions[1:] {
		add(differenceOf(code.Python, versions[i], version), 1)
	}
	squash := differenceOf(code.Python, versions[0], versions[len(versions)-1])
	if len(squash.Added) != 2 {
		t.Errorf("the squash adds %v, want two facts", squash.Added)
	}
	add(squash, -1)
	for fact, left := range sum {
		if left != 0 {
			t.Errorf("%q is left %d times", fact, left)
		}
	}
}

func FuzzDifference(f *testing.F) {
	f.Add("package a\nimport b \"c/v2\"\nconst (\n\tA = 1\n)\nfunc (s *S) f(a int) error {\n\tif x := g(); x {\n"+
		"\t\treturn errors.Wrap(err, \"a\")\n\t}\n}\ntype S struct {\n\tA int `json:\"-\"`\n}\n", "func g() {}\n")
	f.Add("@a(b)\nclass A(B):\n    def f(self, a: int = 1):\n        try:\n            raise E(a)\n        except E:\n"+
		"            return {a: [1]}\n",
		"class A\n  private\n    def f(a)\n      b unless a\n    rescue E\n    end\nend\n")
	f.Add("export const f = async ({ a = 1 }: T) => {\n  const { b } = a as U\n  if (b) return\n  else throw c\n}\n",
		"class A : B {\n  [C] public A(int a) : base(a) {\n  }\n  enum E { F }\n}\nrecord R(@D int a) {}\n")
	f.Add("", "if ; a {\n}\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, language := range code.Applications {
			differenceOf(language, before, after)
			if d := differenceOf(language, after, after); !d.IsEmpty() {
				t.Errorf("in %s a text differs from itself: %v", language.Name, d)
			}
		}
	})
}
