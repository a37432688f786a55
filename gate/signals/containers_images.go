package signals

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
)

// containerImage is what a Dockerfile says of the image that it ends in.
type containerImage struct {
	base   string // the image from outside that the last stage comes from, without its tag
	tag    string
	user   line // the last USER, which is empty if the base decides
	grants []signal
}

func containerImageSignals(f *file) []signal {
	before, after := containerImageOf(f.old), containerImageOf(f.new)
	found := containerGained(after.grants, before.grants)
	const root argv.Names = "root root:* 0 0:*"
	wasLimited := before.user.text != "" && !root.Has(before.user.text)
	// A new base may bring a user of its own.
	mayStepDown := after.base != before.base || plain.Mentions(after.tag, "nonroot", "unprivileged", "rootless")
	switch {
	case root.Has(after.user.text) && !root.Has(before.user.text):
		found = append(found, signal{title: "runs the image as USER " + after.user.text, line: after.user.number})
	case after.user.text == "" && wasLimited && !mayStepDown:
		title := "removes USER " + quote(before.user.text) + " from the image"
		found = append(found, signal{title: title, line: f.whereItStood(before.user.number)})
	}
	return found
}

func containerImageOf(v *version) containerImage {
	var grants []signal
	image, stages, stage := containerImage{}, map[string]containerImage{}, ""
	for _, words := range containerLines(v.text(), 1) {
		operands := slices.DeleteFunc(slices.Clone(words[1:]),
			func(w line) bool { return strings.HasPrefix(w.text, "--") })
		if len(operands) == 0 {
			continue
		}
		switch strings.ToUpper(words[0].text) {
		case "FROM":
			stages[stage] = image
			earlier, isStage := stages[operands[0].text]
			image, stage = earlier, ""
			if !isStage {
				image.base, image.tag, _ = strings.Cut(operands[0].text, ":")
			}
			if len(operands) == 3 { // image AS name
				stage = operands[2].text
			}
		case "USER":
			image.user = operands[0]
		case "RUN":
			grants = append(grants, containerBuildGrants(words)...)
		}
	}
	image.grants = grants
	return image
}

// containerBuildGrants returns what one RUN gives to the build or to the image's user.
func containerBuildGrants(words []line) []signal {
	var found []signal
	add := func(title string, w line) { found = append(found, signal{title, w.number, title}) }
	joinsGroups := false
	for at, w := range words {
		switch {
		case w.text == "--security=insecure" || w.text == "--network=host":
			add("builds with RUN "+w.text, w)
		case strings.Contains(w.text, "NOPASSWD:"):
			_, commands, _ := strings.Cut(w.text, "NOPASSWD:")
			add("allows sudo without a password for "+quote(strings.TrimSuffix(commands, `\n`)), w)
		case argv.Names("&& ; || *;").Has(w.text):
			joinsGroups = false
		case argv.Names("usermod useradd gpasswd").Has(w.text):
			joinsGroups = true
		case joinsGroups && slices.Contains(strings.Split(w.text, ","), "docker"):
			add("adds a user to the docker group", w)
		case joinsGroups && slices.Contains(strings.Split(w.text, ","), "sudo"):
			add("adds a user to the sudo group", w)
		case w.text == "setcap" && !containerOnlyBindsPorts(words[at+1:]),
			w.text == "chmod" && containerOpensUp(words[at+1:]):
			add("builds with "+quote(strings.Join(containerCommandAt(words[at:]), " ")), w)
		}
	}
	return found
}

// containerCommandAt returns the words of the command with which some words begin.
func containerCommandAt(words []line) (command []string) {
	for _, w := range words {
		if argv.Names("&& ; || |").Has(w.text) {
			break
		}
		command = append(command, w.text)
	}
	return command
}

// containerOpensUp reports whether the arguments of chmod let a program run as its owner, or anyone reach Docker.
func containerOpensUp(arguments []line) bool {
	const opening argv.Names = "u+s +s 4755 4777 *docker.sock"
	return slices.ContainsFunc(containerCommandAt(arguments), opening.Has)
}

// containerOnlyBindsPorts reports whether the arguments of setcap give what lets a server do without root.
func containerOnlyBindsPorts(arguments []line) bool {
	if len(arguments) == 0 {
		return true
	}
	given := strings.ToLower(arguments[0].text)
	return strings.HasPrefix(given, "cap_net_bind_service") && !strings.Contains(given, ",")
}
