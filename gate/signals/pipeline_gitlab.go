package signals

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/findings/redact"
	"gitvow/gate/argv"
)

// ciGitLabIdle are the keywords that change nothing in what a job does or who may run it.
const ciGitLabIdle argv.Names = "cache timeout interruptible retry coverage stages"

// ciFromGitLab reads a pipeline, whose last document holds the jobs. One before it declares inputs.
func ciFromGitLab(roots []*docNode) *ciFile {
	const globals argv.Names = "default workflow image services before_script after_script"
	c, root := &ciFile{}, roots[len(roots)-1]
	for _, header := range roots[:len(roots)-1] {
		c.shared = append(c.shared, ciFacts(header, "")...)
	}
	for _, top := range root.children {
		switch {
		case ciGitLabIdle.Has(top.key):
		case top.key == "include":
			c.readIncludes(top)
		case top.key == "default" || top.key == "workflow":
			for _, child := range top.children {
				if !(ciGitLabIdle + " name auto_cancel").Has(child.key) {
					c.shared = append(c.shared, chained(ciFacts(child, top.key+"."+child.key))...)
				}
			}
		case globals.Has(top.key) || top.key == "variables" || top.kind != docMap:
			c.shared = append(c.shared, chained(ciFacts(top, top.key))...)
		default:
			c.jobs = append(c.jobs, ciGitLabJob(root, top))
		}
	}
	return c
}

func (c *ciFile) readIncludes(include *docNode) {
	entries := include.entries()
	if include.kind == docMap {
		entries = []*docNode{include}
	}
	for _, entry := range entries {
		source := cmp.Or(entry.text("remote"), entry.text("project"), entry.text("component"), entry.value)
		use := ciUse{noun: "template", line: entry.line, thirdParty: true}
		use.name, use.ref, _ = strings.Cut(source, "@")
		use.ref = cmp.Or(entry.text("ref"), use.ref)
		isLocal := source == entry.value && !strings.Contains(source, "://")
		if !isLocal {
			c.outside = append(c.outside, use)
		}
		for _, f := range ciFacts(entry, "include") {
			if use.ref != "" {
				f.text = strings.TrimSuffix(f.text, use.ref)
			}
			if f.text != "include.ref = " {
				c.shared = append(c.shared, f)
			}
		}
	}
}

func ciGitLabJob(root, node *docNode) *ciJob {
	job := &ciJob{id: node.key, line: node.line}
	keywords, isWhole := ciGitLabKeywords(root, node, map[*docNode]bool{})
	for _, child := range keywords {
		job.readVariables(child)
		switch child.key {
		case "before_script", "script", "after_script":
			job.readGitLabScript(child)
		case "rules", "only", "except", "when":
			job.conditions = append(job.conditions, ciFacts(child, child.key)...)
		case "allow_failure":
			if child.value != "false" {
				job.mayFail = child
			}
		case "parallel":
			job.matrix = ciMatrix(child)
		case "variables":
			job.inputs = append(job.inputs, ciFacts(child, child.key)...)
		default:
			job.readGitLabGrants(child)
			if !ciGitLabIdle.Has(child.key) {
				job.rest = append(job.rest, ciFacts(child, child.key)...)
			}
		}
	}
	switch {
	case strings.HasPrefix(job.id, "."):
		job.privilege = cmp.Or(job.privilege, "is a template for other jobs")
	case !isWhole || len(job.steps) == 0:
		job.privilege = cmp.Or(job.privilege, "is partly defined elsewhere")
	}
	return job
}

// ciGitLabKeywords returns a job's own keywords and those that it inherits, and whether all of them are in this file.
func ciGitLabKeywords(root, job *docNode, seen map[*docNode]bool) (keywords []*docNode, isWhole bool) {
	if job == nil || seen[job] {
		return nil, job != nil
	}
	seen[job], keywords, isWhole = true, slices.Clone(job.children), true
	for _, name := range slices.Backward(job.get("extends").entries()) {
		inherited, found := ciGitLabKeywords(root, root.get(name.value), seen)
		isWhole = isWhole && found
		for _, keyword := range inherited {
			isReplaced := slices.ContainsFunc(keywords, func(own *docNode) bool { return own.key == keyword.key })
			if !isReplaced || keyword.kind == docMap { // maps are merged
				keywords = append(keywords, keyword)
			}
		}
	}
	return keywords, isWhole
}

func (j *ciJob) readGitLabScript(script *docNode) {
	switch {
	case script.tag != "":
		j.privilege = cmp.Or(j.privilege, "is partly defined elsewhere")
		facts := ciFacts(script, "")
		j.addStep(&ciStep{line: script.line, role: ciWorks, command: script.tag, facts: facts, gist: facts})
	case script.kind == docScalar:
		j.addStep(ciScriptStep(script))
	default:
		for _, entry := range script.children {
			j.readGitLabScript(entry)
		}
	}
}

func (j *ciJob) readGitLabGrants(keyword *docNode) {
	switch keyword.key {
	case "environment":
		j.grant("the environment "+cmp.Or(keyword.value, keyword.text("name")), keyword.line)
	case "secrets", "id_tokens":
		for _, secret := range keyword.children {
			j.grant("the secret "+secret.key, secret.line)
		}
	case "release", "trigger", "pages", "identity":
		j.grant("the keyword "+keyword.key, keyword.line)
	case "tags":
		for _, tag := range keyword.entries() {
			if !strings.HasPrefix(tag.value, "saas-") {
				j.risks = append(j.risks, signal{"runs " + j.String() + " on " + quote(tag.value), tag.line, "runner " + tag.value})
			}
		}
	}
}

var ciVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{?(\w+)`) })

// readVariables finds secrets by their names: GitLab hands a project's variables to its jobs without a word in
// the file.
func (j *ciJob) readVariables(keyword *docNode) {
	for n := range keyword.walk() {
		if !strings.Contains(n.value, "$") {
			continue
		}
		for _, use := range ciVariable().FindAllStringSubmatch(n.value, -1) {
			if use[1] != "PWD" && redact.SecretName(use[1]) {
				j.grantAs("uses $"+use[1]+" in "+j.String(), "the secret "+use[1], n.line)
			}
		}
	}
}
