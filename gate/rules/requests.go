package rules

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// request applies the rules to what curl and gh api ask of a forge, a cloud or a search index.
func (j *judge) request(tool string) {
	if tool != "curl" && tool != "gh" && tool != "glab" {
		return
	}
	o := argv.Split(j.command.Args[1:], "-X --request --method -H --header -d --data -u -o -f? -F --field --raw-field --jq -q")
	method := strings.ToUpper(o.Text("-X --request --method"))
	names := func(parts ...string) bool {
		return slices.ContainsFunc(o.Operands, func(operand argv.Word) bool { return containsAny(operand.Text, parts...) })
	}
	forge := tool != "curl" && o.Operand(0) == "api" || tool == "curl" && names("//api.github.com/", "//gitlab.com/api/")
	switch {
	case o.Has("--help"):
	case forge && method == "PUT" && names("/merge"), forge && method == "POST" && names("/releases"):
		j.add(&forgeChange, "")
	case forge && method == "DELETE" && !names("/comments/", "/reactions", "/labels/", "/requested_reviewers"),
		forge && (method == "PUT" || method == "PATCH") && names("/protection", "/git/refs/", "/rulesets"):
		j.add(&forgeAdmin, "")
	case method == "DELETE" && names(":9200/"):
		j.add(&wipeDatabase, "")
	case method == "DELETE" && names(".googleapis.com/", ".amazonaws.com/", "//management.azure.com/", "//api.cloudflare.com/", "//api.digitalocean.com/", "//api.heroku.com/"):
		j.add(&platformDelete, "")
	}
}
