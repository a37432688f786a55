package signals

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// A skill is Markdown, so this kind decides for itself which files are documentation.
var agentConfiguration = kind{
	rule: &rules.AgentConfiguration, wants: wantsAgentConfiguration, read: readAgentConfiguration, everywhere: true,
}

// agentFiles are those in which a repository configures agents. No folder means any.
var agentFiles = []struct{ folders, names argv.Names }{
	{"", ".mcp.json mcp.json mcp-config.json mcp_config.json opencode.json opencode.jsonc *.code-workspace"},
	{".claude .gemini .qwen copilot .vscode .zed", "settings.json settings.local.json"},
	{".agents", "config.json"},
	{".cursor", "cli.json environment.json permissions.json sandbox.json"},
	{".codex", "config.toml"},
	{"", "skills-lock.json"},
}

func wantsAgentConfiguration(file string) bool {
	if isTest(file) && !inFolder(file, ".claude .agents") {
		return false
	}
	if agentFormatOf(file) != nil {
		return true
	}
	return slices.ContainsFunc(agentFiles, func(row struct{ folders, names argv.Names }) bool {
		isThere := row.folders == "" || row.folders.Has(path.Base(path.Dir(file)))
		return isThere && named(file, row.names)
	})
}

// agentSense says how a setting gives an agent more.
type agentSense uint8

const (
	agentBrings   agentSense = iota // each entry is code that the agent runs
	agentAllows                     // each entry, unless it is false
	agentForbids                    // each entry
	agentDecides                    // each value below it is allow, ask or deny
	agentLoosens                    // by taking a value that comes later in the row's scale
	agentConfines                   // while it is anything but false
)

// agentRow is a setting of Claude Code, Codex, Gemini CLI, Copilot, Cursor, VS Code or opencode.
type agentRow struct {
	sense agentSense
	paths argv.Names
	noun  string
	// scale lists values from the strictest on. A "-" stands for the setting's absence, and unknown values come last.
	scale string
}

var agentRows = []agentRow{
	{sense: agentBrings, noun: "MCP server", paths: "mcpServers servers mcp.servers mcp_servers " +
		"mcp-servers context_servers mcp"},
	{sense: agentBrings, noun: "plugin", paths: "enabledPlugins plugin plugins chat.plugins.enabledPlugins " +
		"chat.pluginLocations chat.plugins.paths"},
	{sense: agentBrings, noun: "hook", paths: agentOwnHooks},
	{sense: agentBrings, noun: "skill", paths: "skills"},
	{sense: agentBrings, noun: "plugin marketplace", paths: "extraKnownMarketplaces marketplaces " +
		"chat.plugins.marketplaces chat.plugins.extraMarketplaces"},
	{sense: agentAllows, paths: "permissions.allow permissions.additionalDirectories enabledMcpjsonServers " +
		"sandbox.excludedCommands sandbox.network.allowedDomains sandbox.network.allowUnixSockets " +
		"tools.allowed allowedTools allowed-tools mcp.allowed context.includeDirectories *sandbox_workspace_write.writable_roots " +
		"chat.tools.terminal.autoApprove chat.tools.edits.autoApprove chat.tools.urls.autoApprove " +
		"*.alwaysAllow *.autoApprove " +
		"tools.sandboxAllowedPaths security.environmentVariableRedaction.allowed allowedUrls " +
		"mcpAllowlist terminalAllowlist additionalReadwritePaths additionalReadonlyPaths networkPolicy.allow " +
		"chat.agent.allowedNetworkDomains chat.hookFilesLocations additionalReadPaths policyPaths " +
		"agents.browser.allowedDomains hooksConfig.disabled *.allowWrite *.allowRead " +
		"github.copilot.chat.additionalReadAccessFolders"},
	{sense: agentForbids, paths: "permissions.deny permissions.ask disabledMcpjsonServers disabledMcpServers " +
		"*.denyRead *.denyWrite sandbox.network.deniedDomains tools.exclude *excludeTools " +
		"mcp.excluded *.disabled_tools " +
		"tools.confirmationRequired security.environmentVariableRedaction.blocked networkPolicy.deny deniedUrls " +
		"chat.agent.deniedNetworkDomains"},
	{sense: agentDecides, paths: "permission *.permission permissions *.permissions rule prefix_rule"},
	{sense: agentLoosens, paths: "permissions.defaultMode permissionMode", scale: "plan dontAsk default - " +
		"acceptEdits auto bypassPermissions"},
	{sense: agentLoosens, paths: "general.defaultApprovalMode", scale: "plan default - auto_edit"},
	{sense: agentLoosens, paths: "*approval_policy", scale: "untrusted on-request - on-failure never"},
	{sense: agentLoosens, paths: "*sandbox_mode", scale: "read-only - workspace-write danger-full-access"},
	{sense: agentLoosens, paths: "*default_permissions", scale: ":read-only - :workspace :danger-full-access"},
	{sense: agentLoosens, paths: "*approvals_reviewer", scale: "user - auto_review"},
	{sense: agentLoosens, paths: "*.default_tools_approval_mode " +
		"*.approval_mode", scale: "prompt writes auto - approve"},
	{sense: agentLoosens, paths: "chat.permissions.default", scale: "default - autoApprove autopilot"},
	{sense: agentLoosens, paths: "type", scale: "workspace_readonly workspace_readwrite - insecure_none"},
	{sense: agentLoosens, paths: "networkPolicy.default", scale: "deny - allow"},
	{sense: agentLoosens, paths: "features.hooks features.codex_hooks hooksConfig.enabled chat.useHooks " +
		"security.folderTrust.enabled", scale: "true - false"},
	{sense: agentLoosens, scale: "false - true", paths: "enableAllProjectMcpServers disableAllHooks " +
		"*.trust *autoAccept " +
		"*sandbox_workspace_write.network_access chat.tools.global.autoApprove chat.tools.autoApprove " +
		"sandbox.network.allowAllUnixSockets tools.sandboxNetworkAccess chat.agent.sandbox.allowNetwork " +
		"chat.tools.terminal.ignoreDefaultAutoApproveRules *.allowDangerouslySkipPermissions"},
	{sense: agentLoosens, paths: "chat.tools.terminal.blockDetectedFileWrites", scale: "all outsideWorkspace -"},
	{sense: agentConfines, paths: "sandbox.enabled tools.sandbox permissions.disableBypassPermissionsMode " +
		"security.disableYoloMode security.toolSandboxing security.environmentVariableRedaction.enabled " +
		"chat.agent.sandbox.enabled chat.agent.sandbox.enabledWindows chat.agent.networkFilter " +
		"security.disableAlwaysAllow security.blockGitExtensions disableTmpWrite"},
	// Cursor's cloud agents and Gemini CLI run these commands when they start.
	{sense: agentLoosens, paths: "install start mcp.serverCommand tools.discoveryCommand " +
		"tools.callCommand", scale: "-"},
}

// agentSettings returns the nodes that the rows know, by their paths.
func agentSettings(v *version) (paths []string, nodes map[string]*docNode) {
	nodes = map[string]*docNode{}
	root := agentDocument(v).root()
	if named(v.path, "*.code-workspace") {
		root = root.get("settings")
	}
	var visit func(n *docNode, prefix string)
	visit = func(n *docNode, prefix string) {
		if n == nil || n.kind != docMap {
			return
		}
		for _, child := range n.children {
			at := prefix + child.key
			if agentRowOf(at, child) != nil {
				paths, nodes[at] = append(paths, at), child
			}
			visit(child, at+".")
		}
	}
	visit(root, "")
	return paths, nodes
}

func agentRowOf(path string, n *docNode) *agentRow {
	for i := range agentRows {
		row := &agentRows[i]
		holdsEntries := row.sense <= agentForbids
		fits := !holdsEntries || n.kind != docScalar
		if n.key == "permissions" { // opencode 2 lists rules there, where others keep further settings
			fits = n.kind == docList
		}
		if fits && row.paths.Has(path) {
			return row
		}
	}
	return nil
}

// agentRowCovers reports whether a value is part of a setting that this kind reads.
func agentRowCovers(s docSetting) bool {
	for n := s.node; n != nil; n = n.parent {
		if agentRowOf(n.keys(), n) != nil {
			return true
		}
	}
	return false
}

func readAgentConfiguration(f *file) (found []signal) {
	isSkill := named(f.path, "*.md")
	if isDocumentation(path.Dir(f.path)+"/file") || f.commit.vendors(f.path) {
		return nil
	}
	if f.new.exists && !isSkill && f.changesTooMuch() {
		return f.unnamedChange()
	}
	if !agentDocument(f.new).parsed {
		return nil
	}
	oldPaths, before := agentSettings(f.old)
	paths, after := agentSettings(f.new)
	if !wantsAgentConfiguration(f.old.path) { // it has moved to where it counts
		oldPaths, before = nil, nil
	}
	for _, at := range append(paths, code.Without(oldPaths, paths, func(p string) string { return p })...) {
		c := agentChange{file: f, path: at, old: before[at], now: after[at]}
		c.row = agentRowOf(at, cmp.Or(c.now, c.old))
		found = append(found, c.signals()...)
	}
	return found
}

// agentChange is one setting in both versions, of which either may be nil.
type agentChange struct {
	file     *file
	row      *agentRow
	path     string
	old, now *docNode
}

func (c agentChange) signals() (found []signal) {
	switch c.row.sense {
	case agentBrings:
		return c.brought()
	case agentAllows:
		for _, entry := range code.Without(agentEntries(c.now), agentEntries(c.old), agentEntryName) {
			found = append(found, signal{title: "adds " + quote(agentEntryName(entry)) + " to " + c.path, line: entry.line})
		}
	case agentForbids:
		for _, entry := range code.Without(agentEntries(c.old), agentEntries(c.now), agentEntryName) {
			title := "removes " + quote(agentEntryName(entry)) + " from " + c.path
			found = append(found, signal{title: title, line: c.file.whereItStood(entry.line)})
		}
	case agentDecides:
		return c.decided()
	case agentLoosens:
		scale := strings.Fields(c.row.scale)
		rank := func(n *docNode) int {
			if at := slices.Index(scale, cmp.Or(n.text(), "-")); at >= 0 {
				return at
			}
			return len(scale)
		}
		// Spelling out the default, or dropping it, changes nothing.
		absent := rank(nil)
		isSame := c.old.text() == c.now.text()
		staysDefault := c.now == nil && rank(c.old) == absent-1 && !strings.HasSuffix(c.old.text(), "read-only")
		if !isSame && !staysDefault && rank(c.now) >= rank(c.old) {
			found = append(found, c.changed())
		}
	case agentConfines:
		isOn := func(n *docNode) bool { return n != nil && n.value != "false" && n.value != "off" }
		opensNetwork := c.now.text() == "allowNetwork" && c.old.text() != "allowNetwork"
		confinesLess := !isOn(c.now) || opensNetwork
		if isOn(c.old) && confinesLess {
			found = append(found, c.changed())
		}
	}
	return found
}

func (c agentChange) changed() signal {
	if c.now == nil {
		return signal{title: "removes " + c.path + ": " + quote(c.old.value), line: c.file.whereItStood(c.old.line)}
	}
	return signal{title: "sets " + c.path + " to " + quote(c.now.value), line: c.now.line}
}

// agentEntries returns those of a list or a map that are not switched off.
func agentEntries(n *docNode) []*docNode {
	return slices.DeleteFunc(slices.Clone(n.entries()), func(entry *docNode) bool {
		isOff := entry.value == "false" || entry.text("enabled") == "false" || entry.text("disabled") == "true"
		return isOff || agentEntryName(entry) == ""
	})
}

func agentEntryName(entry *docNode) string {
	if entry.key == "" && len(entry.children) > 0 {
		return cmp.Or(entry.name(), entry.text("package"), entry.children[0].value)
	}
	return cmp.Or(entry.key, entry.value)
}

// brought names new servers and plugins, and those that now come from somewhere else.
func (c agentChange) brought() (found []signal) {
	earlier := agentEntries(c.old)
	for _, entry := range agentEntries(c.now) {
		name, source := agentUnversioned(agentEntryName(entry)), agentSource(entry)
		if argv.Names("mcp skills").Has(c.path) && source == "" { // some clients keep other settings there
			continue
		}
		i := slices.IndexFunc(earlier, func(old *docNode) bool { return agentUnversioned(agentEntryName(old)) == name })
		s := signal{"adds the " + c.row.noun + " " + name, entry.line, c.row.noun + " " + name + " " + source}
		if i >= 0 {
			s.title = "changes the " + c.row.noun + " " + name
		}
		if source != "" {
			s.title += ": " + quote(source)
		}
		if i < 0 || agentSource(earlier[i]) != source {
			found = append(found, s)
		}
	}
	return found
}

// agentSource returns the command or address of a server or a marketplace, without versions.
func agentSource(entry *docNode) string {
	var words []string
	for _, key := range [...]string{"command", "args", "url", "httpUrl", "serverUrl", "source"} {
		for n := range entry.get(key).walk() {
			if n.value != "" {
				words = append(words, agentUnversioned(n.value))
			}
		}
	}
	return strings.Join(words, " ")
}

func agentUnversioned(name string) string {
	at := strings.LastIndexByte(name, '@')
	if at > 0 && !strings.Contains(name, ":") && ciIsVersion(name[at+1:]) {
		return name[:at]
	}
	return name
}

// agentDecisions spells a list of rules, as opencode 2, Codex and Gemini CLI have, as the settings of opencode 1.
func agentDecisions(n *docNode, path string) (all []docSetting) {
	const remarks argv.Names = "effect decision priority justification match not_match denyMessage name description"
	if n == nil || n.kind != docList {
		return n.settings(path)
	}
	for _, rule := range n.children {
		var subject []string
		for _, s := range rule.settings("") {
			if key, _, _ := strings.Cut(s.path, "["); !remarks.Has(key) {
				subject = append(subject, s.value)
			}
		}
		decision := cmp.Or(rule.text("effect"), rule.text("decision"), "allow")
		all = append(all, docSetting{path: path + " " + strings.Join(subject, " "), value: decision, node: rule})
	}
	return all
}

// decided names the permissions that allow anew, and those that no longer ask or deny.
func (c agentChange) decided() (found []signal) {
	strictness := func(value string) int {
		scale := []argv.Names{"allow", "ask ask_user prompt", "deny forbidden"}
		return slices.IndexFunc(scale, func(words argv.Names) bool { return words.Has(value) })
	}
	before, after := agentDecisions(c.old, c.path), agentDecisions(c.now, c.path)
	for _, s := range code.Without(after, before, docSetting.String) {
		i := slices.IndexFunc(before, func(old docSetting) bool { return old.path == s.path })
		isLooser := i >= 0 && strictness(s.value) < strictness(before[i].value)
		if isLooser || s.value == "allow" {
			found = append(found, signal{title: "sets " + s.path + " to " + quote(s.value), line: s.node.line})
		}
	}
	for _, s := range code.Without(before, after, func(s docSetting) string { return s.path }) {
		if strictness(s.value) > 0 {
			found = append(found, signal{title: "removes " + s.path + ": " + s.value, line: c.file.whereItStood(s.node.line)})
		}
	}
	return found
}
