package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// Grant is what a person has allowed for the rest of one session: commands that begin with Prefix, or else a Tool.
type Grant struct {
	Prefix []string `json:"prefix,omitempty"`
	Tool   string   `json:"tool,omitempty"`
	// Folder bounds the files that Tool may name.
	Folder string `json:"folder,omitempty"`
	// Lifts are the confirms that the grant was given in answer to.
	Lifts []Lift `json:"lifts,omitempty"`
}

// Lift names one rule. A built-in one has no File.
type Lift struct {
	Rule string `json:"rule"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func liftOf(m verdict.Match) Lift { return Lift{m.Rule, m.File, m.Line} }

// String says what the grant covers, such as "git push (lifts push-protected)". It is safe to print.
func (g Grant) String() string {
	text := strings.Join(g.Prefix, " ") + g.Tool
	if g.Folder != "" {
		text += " in " + g.Folder
	}
	var rules []string
	for _, lift := range g.Lifts {
		rules = append(rules, lift.Rule)
	}
	if rules != nil {
		text += " (lifts " + strings.Join(rules, ", ") + ")"
	}
	return plain.Line(text)
}

// Describe says what some grants cover.
func Describe(grants []Grant) string {
	texts := make([]string, len(grants))
	for i, grant := range grants {
		texts[i] = grant.String()
	}
	return strings.Join(texts, "; ")
}

// Granted returns a call's verdict once a session's grants are counted. It becomes
// Allow if grants and allow rules together cover the whole call, and the grants
// lift every confirm. Otherwise it stays as it was.
func (g *Gate) Granted(s *scene.Scene, v verdict.Verdict, grants []Grant) verdict.Verdict {
	if len(grants) == 0 {
		return v
	}
	j, ok := g.grantable(s, v)
	if !ok || !j.admits(v, grants) {
		return v
	}
	granted := verdict.Match{Rule: "grant", Action: verdict.Allow, Reason: "the person allowed it for this session", Layer: verdict.User}
	v.Action, v.Matches = verdict.Allow, append(slices.DeleteFunc(slices.Clone(v.Matches), confirms), granted)
	return v
}

// maxOffer is the most grants that a person is asked to take in at once.
const maxOffer = 8

// Offer returns the grants that would let a call with this verdict pass from now on, or nil if none can.
func (g *Gate) Offer(s *scene.Scene, v verdict.Verdict) []Grant {
	j, ok := g.grantable(s, v)
	if !ok {
		return nil
	}
	asked := j.askedOf(v)
	var grants []Grant
	for _, sub := range j.actors() {
		grant, ok := j.grantFor(sub)
		grant.Lifts = asked[sub]
		if ok && !slices.ContainsFunc(grants, grant.Equal) {
			grants = append(grants, grant)
		}
		if len(grants) > maxOffer {
			return nil
		}
	}
	if !j.admits(v, grants) {
		return nil
	}
	return grants
}

// Equal reports whether two grants allow the same.
func (g Grant) Equal(other Grant) bool {
	return slices.Equal(g.Prefix, other.Prefix) && g.Tool == other.Tool && g.Folder == other.Folder && slices.Equal(g.Lifts, other.Lifts)
}

func confirms(m verdict.Match) bool { return m.Action == verdict.Confirm }

// grantable returns a call's subjects and policies, unless its verdict is one that no grant can change.
func (g *Gate) grantable(s *scene.Scene, v verdict.Verdict) (*judgement, bool) {
	if v.Action == verdict.Deny || v.Action == verdict.Allow || s.Call.Kind == call.Question || s.Call.Session == "" {
		return nil, false
	}
	j := newJudgement(g, s)
	return j, j.loadPolicies() == nil && !slices.ContainsFunc(v.Matches, func(m verdict.Match) bool { return confirms(m) && !j.liftable(m) })
}

// liftable reports whether a confirm is built in, or stands in a file that sets session_scope.
func (j *judgement) liftable(m verdict.Match) bool {
	if m.Layer == verdict.Protection || slices.ContainsFunc(j.policies, func(p *policy.Policy) bool { return !p.Decisions.SessionScope }) {
		return false
	}
	return m.Layer == verdict.BuiltIn || slices.ContainsFunc(j.policies, func(p *policy.Policy) bool {
		return slices.ContainsFunc(p.Layers, func(layer *policy.Layer) bool { return layer.Path == m.File && layer.Remembers })
	})
}

// actors returns the subjects that a grant is about: the line's own commands, or what another tool names.
func (j *judgement) actors() []*subject {
	return slices.DeleteFunc(slices.Clone(j.subjects), func(sub *subject) bool {
		if sub.byShell() || sub.command == nil {
			return sub.byShell()
		}
		return sub.command.Script != "" || transparent(sub.command)
	})
}

// askedOf returns the confirms for which each actor must answer. One that cannot be traced to a command is every actor's.
func (j *judgement) askedOf(v verdict.Verdict) map[*subject][]Lift {
	actors, counts := j.actors(), map[Lift]int{}
	for _, m := range v.Matches {
		counts[liftOf(m)]++
	}
	quoted := map[string][]*subject{}
	for _, sub := range actors {
		if sub.command != nil {
			part := redact.Clip(sub.command.Source, rules.MaxPart)
			quoted[part] = append(quoted[part], sub)
		}
	}
	asked, ofAll := map[*subject][]Lift{}, map[Lift]bool{}
	for _, m := range v.Matches {
		lift, causes := liftOf(m), quoted[m.Part]
		if !confirms(m) || ofAll[lift] {
			continue
		}
		if causes == nil || counts[lift] >= rules.MaxPerRule { // further matches go unreported
			causes, ofAll[lift] = actors, true
		}
		for _, sub := range causes {
			if !slices.Contains(asked[sub], lift) {
				asked[sub] = append(asked[sub], lift)
			}
		}
	}
	return asked
}

// grantFor returns the narrowest grant for an actor, if it may have one.
func (j *judgement) grantFor(sub *subject) (Grant, bool) {
	switch s := j.scene; {
	case sub.command != nil:
		if len(s.Script.Commands) == 0 {
			return Grant{}, false
		}
		prefix := prefixOf(s.Script.Commands, sub.index)
		return Grant{Prefix: prefix}, prefix != nil
	case sub.file == nil:
		return Grant{Tool: s.Call.Tool}, true
	case sub.repo != nil:
		return Grant{Tool: s.Call.Tool, Folder: sub.repo.Root}, true
	}
	return Grant{Tool: j.scene.Call.Tool, Folder: filepath.Dir(sub.file.Real)}, sub.file.Real != ""
}

// covers reports whether a grant is about an actor that may have one.
func (j *judgement) covers(grant Grant, sub *subject) bool {
	if sub.command != nil {
		words := wordsOf(sub.command)
		return len(grant.Prefix) > 0 && len(words) >= len(grant.Prefix) && slices.Equal(words[:len(grant.Prefix)], grant.Prefix)
	}
	if grant.Tool != j.scene.Call.Tool || sub.file == nil {
		return grant.Tool == j.scene.Call.Tool
	}
	below, err := filepath.Rel(grant.Folder, sub.file.Real)
	return err == nil && filepath.IsLocal(below) && !slices.Contains(strings.Split(filepath.ToSlash(below), "/"), ".git")
}

// admits reports whether grants let the call pass.
func (j *judgement) admits(v verdict.Verdict, grants []Grant) bool {
	asked, used := j.askedOf(v), false
	for _, sub := range j.actors() {
		var lifts []Lift
		_, grantable := j.grantFor(sub)
		for _, grant := range grants {
			if grantable && j.covers(grant, sub) {
				sub.covered, used, lifts = true, true, append(lifts, grant.Lifts...)
			}
		}
		if slices.ContainsFunc(asked[sub], func(lift Lift) bool { return !slices.Contains(lifts, lift) }) {
			return false
		}
	}
	if !used || j.allowed() {
		return used
	}
	return j.applyLayers() == nil && j.allowed()
}
