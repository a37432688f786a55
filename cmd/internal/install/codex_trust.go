package install

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"gitvow/cmd/internal/agents"
	"gitvow/gitx"
)

const reviewInCodex = "Trust them with /hooks in Codex, or run 'gitvow install --agent codex' in a terminal."

// codexConfig is the part of config.toml that decides whether hooks run.
type codexConfig struct {
	// ManagedOnly counts in requirements.toml, beside the managed hooks.
	ManagedOnly bool `toml:"allow_managed_hooks_only"`

	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	} `toml:"projects"`
	Hooks struct {
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool  `toml:"enabled"`
		} `toml:"state"`
	} `toml:"hooks"`
}

func (c *client) configPath(home string) string {
	return filepath.Join(c.UserFolder(home), "config.toml")
}

func parseCodexConfig(path string, content []byte) (config codexConfig, err error) {
	if err := toml.Unmarshal(bytes.TrimPrefix(content, []byte("\xef\xbb\xbf")), &config); err != nil {
		return config, invalid(path, err)
	}
	return config, nil
}

func readCodexConfig(path string) (codexConfig, error) {
	content, _, err := read(path)
	if err != nil {
		return codexConfig{}, err
	}
	return parseCodexConfig(path, content)
}

// trustEntry is how Codex records that a person has reviewed one hook.
type trustEntry struct {
	key, hash string
}

// trustOf names a hook by its position, and hashes its definition with sorted keys, as Codex does.
func trustOf(hooksFile string, at registered) trustEntry {
	type definition struct {
		Async   bool   `json:"async"`
		Command string `json:"command"`
		Timeout int64  `json:"timeout"`
		Type    string `json:"type"`
	}
	event := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(at.event, "_$0"))
	identity := encode(struct {
		Event   string       `json:"event_name"`
		Hooks   []definition `json:"hooks"`
		Matcher string       `json:"matcher,omitempty"`
	}{event, []definition{{Command: at.Command, Timeout: at.Timeout, Type: at.Type}}, at.matcher})
	return trustEntry{
		key: strings.Join([]string{hooksFile, event, at.path[2], at.path[4]}, ":"), hash: "sha256:" + digest(identity),
	}
}

// untrusted returns the entries that Codex lacks before it will run gitvow's hooks in a file.
func untrusted(c *client, config codexConfig, hooksFile string) []trustEntry {
	handlers, _ := c.registeredIn(hooksFile, handler.ours)
	var lacking []trustEntry
	for _, at := range handlers {
		if !c.works(at, at.program()) { // a cloned file may only look like ours
			continue
		}
		if entry := trustOf(hooksFile, at); config.Hooks.State[entry.key].TrustedHash != entry.hash {
			lacking = append(lacking, entry)
		}
	}
	return lacking
}

// trustHeader is a pattern for the start of an entry about hooksFile, and trustBody one for the lines below its first.
func trustHeader(hooksFile string) string {
	return `(?m)^\[hooks\.state\.` + regexp.QuoteMeta(strings.TrimSuffix(string(encode(hooksFile+":")), `"`))
}

const trustBody = `\r?\n(?:(?:trusted_hash|enabled) = .*\n?)*`

// followHooks notes where the hooks in a file stand. Once it has been edited, the function that it returns
// moves the person's trust along with each hook of theirs that has moved up, and drops that in ours that are gone.
// Trust in ours passes to their new wording if they run the same program, so that an upgrade never switches them off.
func (r *run) followHooks(c *client, hooksFile string) (moveTrust func()) {
	if c.Trust != agents.TrustHooks {
		return func() {}
	}
	positions := func(ours bool) (found []string) {
		handlers, _ := c.registeredIn(hooksFile, func(h handler) bool { return h.ours() == ours })
		for _, at := range handlers {
			found = append(found, strings.TrimPrefix(trustOf(hooksFile, at).key, hooksFile+":"))
		}
		return found
	}
	oursBefore, theirsBefore := positions(true), positions(false)
	trusted := r.trustedProgram(c, hooksFile)
	return func() {
		ours, theirs := positions(true), positions(false)
		content, _, _ := read(c.configPath(r.Home)) // one that cannot be read is left alone
		entry := regexp.MustCompile(`(` + trustHeader(hooksFile) + `)([^"]*)("\].*` + trustBody + `)`)
		moved := entry.ReplaceAllFunc(content, func(text []byte) []byte {
			parts := entry.FindSubmatch(text)
			position := string(parts[2])
			if i := slices.Index(theirsBefore, position); i >= 0 && len(theirs) == len(theirsBefore) {
				return slices.Concat(parts[1], []byte(theirs[i]), parts[3])
			}
			if slices.Contains(oursBefore, position) && !slices.Contains(ours, position) {
				return nil
			}
			return text
		})
		if _, err := parseCodexConfig("", moved); err == nil && !bytes.Equal(moved, content) {
			r.report.failed(c.Title, write(c.configPath(r.Home), moved, 0o600))
		}
		if trusted != "" {
			r.report.failed(c.Title, r.renewTrust(c, hooksFile, trusted))
		}
	}
}

// trustedProgram returns the gitvow that our hooks in a file run, if Codex runs them all, and otherwise "".
func (r *run) trustedProgram(c *client, hooksFile string) (program Program) {
	config, _ := readCodexConfig(c.configPath(r.Home)) // one that cannot be read trusts nothing
	handlers, _ := c.registeredIn(hooksFile, handler.ours)
	for _, at := range handlers {
		entry := trustOf(hooksFile, at)
		state := config.Hooks.State[entry.key]
		switchedOff := state.Enabled != nil && !*state.Enabled
		if switchedOff || state.TrustedHash != entry.hash {
			return ""
		}
		program = at.program()
	}
	return program
}

// renewTrust has Codex trust our hooks in a file, provided that they run a program which it trusted there before.
func (r *run) renewTrust(c *client, hooksFile string, trusted Program) error {
	path := c.configPath(r.Home)
	config, err := readCodexConfig(path)
	handlers, _ := c.registeredIn(hooksFile, handler.ours)
	runsAnother := slices.ContainsFunc(handlers, func(at registered) bool { return at.program() != trusted })
	if lacking := untrusted(c, config, hooksFile); err == nil && len(lacking) > 0 && !runsAnother {
		_, err = r.apply(trustEdit(path, hooksFile, lacking))
	}
	return err
}

// trustEdit records entries for the hooks in hooksFile.
func trustEdit(path, hooksFile string, entries []trustEntry) edit {
	header := trustHeader(hooksFile)
	return edit{
		path: path, part: hooksFile, perm: 0o600,
		add: func(content []byte) ([]byte, error) {
			for _, entry := range entries {
				position := strings.TrimPrefix(entry.key, hooksFile+":")
				earlier := regexp.MustCompile(header + regexp.QuoteMeta(position) + `"\].*` + trustBody)
				content = appendBlock(earlier.ReplaceAll(content, nil),
					fmt.Sprintf("[hooks.state.%s] %s\ntrusted_hash = %q\n", encode(entry.key), marker, entry.hash))
			}
			if _, err := parseCodexConfig(path, content); err != nil {
				return nil, problem{
					path + " keeps its hook trust in a form that gitvow does not edit",
					"Trust the hooks with /hooks in Codex.",
				}
			}
			return content, nil
		},
		strip: func(content []byte) ([]byte, error) {
			return regexp.MustCompile(header+`.*"\] `+marker+trustBody).ReplaceAll(content, nil), nil
		},
	}
}

// trustInCodex has Codex trust the hooks that were just installed, if the person agrees.
func trustInCodex(r *run, c *client, hooksFile string) error {
	path := c.configPath(r.Home)
	config, err := readCodexConfig(path)
	if err != nil {
		return err
	}
	lacking := untrusted(c, config, hooksFile)
	if len(lacking) == 0 {
		return nil
	}
	if !r.agrees("Codex runs no hook until you trust it", "Trust gitvow's hooks in "+r.shown(hooksFile)+"?") {
		r.report.Add(Warn, reviewInCodex, "Codex: it skips the hooks until you trust them")
		return nil
	}
	if _, err = r.apply(trustEdit(path, hooksFile, lacking)); err == nil {
		r.report.Add(OK, "", "Codex: trusted the hooks in %s", r.shown(path))
	}
	return err
}

// codexObstacle returns what keeps Codex from running the hooks in a file.
func codexObstacle(c *client, repo *gitx.Repo, home, hooksFile string) error {
	path := c.configPath(home)
	config, err := readCodexConfig(path)
	if err != nil {
		return err
	}
	switched, in := config.Features.Hooks, path
	trusts := func(root string) bool { return config.Projects[root].TrustLevel == "trusted" }
	trusted := repo != nil && slices.ContainsFunc([]string{repo.Root, filepath.Dir(repo.CommonDir)}, trusts)
	if trusted {
		local := repo.Abs(".codex/config.toml")
		if project, _ := readCodexConfig(local); project.Features.Hooks != nil {
			switched, in = project.Features.Hooks, local
		}
	}
	requirements := filepath.Join(filepath.Dir(c.Managed.Here()), "requirements.toml")
	required, _ := readCodexConfig(requirements) // one that cannot be read requires nothing that we know of
	if required.Features.Hooks != nil {
		switched, in = required.Features.Hooks, requirements
	}
	switch {
	case switched != nil && !*switched:
		return problem{switchedOff("features.hooks", shown(in, home, repo)), "Remove that setting."}
	case c.isManaged(hooksFile):
		return nil
	case required.ManagedOnly:
		return c.locked("allow_managed_hooks_only", requirements)
	case len(untrusted(c, config, hooksFile)) > 0:
		return problem{"it skips the hooks, without a word, until you trust them", reviewInCodex}
	case hooksFile != c.userPath(home) && !trusted:
		return problem{
			"it skips a project's hooks until you trust the project",
			"Start codex here and trust the folder, or run 'gitvow install --user'.",
		}
	}
	handlers, _ := c.registeredIn(hooksFile, handler.ours)
	for _, at := range handlers {
		if enabled := config.Hooks.State[trustOf(hooksFile, at).key].Enabled; enabled != nil && !*enabled {
			return problem{"gitvow's " + at.event + " hook is switched off", "Switch it on with /hooks in Codex."}
		}
	}
	return nil
}
