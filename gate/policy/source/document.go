package source

import (
	"go.yaml.in/yaml/v3"

	"gitvow/gate/policy"
	"gitvow/providers"
)

// The types in this file are a policy as it is written. Their tags give the keys
// and the schema's descriptions, and a key without omitzero is required.

type document struct {
	Version version     `json:"version,omitzero" jsonschema:"The version of the policy language."`
	Inherit flag        `json:"inherit,omitzero" jsonschema:"false drops the lower layers. In a repository it needs trust."`
	Disable texts       `json:"disable,omitzero" jsonschema:"Names of lower layers' rules to drop. In a repository it needs trust."`
	Except  []exception `json:"except,omitzero" jsonschema:"Calls or paths that one built-in rule passes over. In a repository they need trust."`

	Rules []globRule    `json:"rules,omitzero" jsonschema:"Rules by glob and condition. Their order never matters."`
	Tools map[glob]tool `json:"tools,omitzero" jsonschema:"Answers by tool name or glob. The most specific key speaks."`

	BashDeny    []commandRule `json:"bash_deny,omitzero" jsonschema:"Shell commands to refuse."`
	BashConfirm []commandRule `json:"bash_confirm,omitzero" jsonschema:"Shell commands to put to a person."`
	PathConfirm []pathRule    `json:"path_confirm,omitzero" jsonschema:"Edits to put to a person."`
	MCPDeny     []mcpName     `json:"mcp_deny,omitzero" jsonschema:"Regular expressions for the whole names of MCP tools to refuse."`
	MCPAllow    []mcpName     `json:"mcp_allow,omitzero" jsonschema:"If not empty, an MCP tool that none of these matches is asked about."`

	Providers  []provider `json:"providers,omitzero" jsonschema:"Programs that are asked about changes. In a repository they need trust."`
	Classifier classifier `json:"llm_classifier,omitzero" jsonschema:"A program that is asked about calls that nothing else decided."`
	Decisions  decisions  `json:"decisions,omitzero" jsonschema:"How findings are answered. The strictest layer wins."`
	Signals    signals    `json:"signals,omitzero" jsonschema:"How changes are read at the commit. Layers add up."`
	Approvals  approvals  `json:"approvals,omitzero" jsonschema:"Approving from elsewhere. Read from the user's policy only."`
	Tests      []test     `json:"tests,omitzero" jsonschema:"Calls and the verdicts wanted, for 'gitvow policy test'."`

	Intent    foreign `json:"intent,omitzero"`
	Runtime   foreign `json:"runtime,omitzero"`
	Snapshots foreign `json:"snapshots,omitzero"`
	Pricing   foreign `json:"pricing,omitzero"`
	Outcomes  foreign `json:"outcomes,omitzero"`
	Sync      foreign `json:"sync,omitzero"`
}

type globRule struct {
	position
	Name    text        `json:"name,omitzero" jsonschema:"Shown in verdicts, and used by disable."`
	Match   match       `json:"match,omitzero" blank:"refuse" jsonschema:"What the rule is about. Every key given must match."`
	When    when        `json:"when,omitzero" blank:"refuse" jsonschema:"A CEL condition that must also hold."`
	Action  toolAction  `json:"action" jsonschema:"ask, confirm and prompt mean the same. In a repository, allow needs trust."`
	At      word[tiers] `json:"at,omitzero" jsonschema:"When to ask. The default is commit for edits and immediate for the rest."`
	Message text        `json:"message,omitzero" jsonschema:"Why, and what to do instead."`
}

type match struct {
	Kind    word[kinds] `json:"kind,omitzero" blank:"refuse" jsonschema:"The kind of call."`
	Command glob        `json:"command,omitzero" blank:"refuse" jsonschema:"A glob for each simple command. Its * crosses /."`
	Path    pathGlobs   `json:"path,omitzero" blank:"refuse" jsonschema:"A glob for the repository-relative path, or a list in which ! excludes. Only ** crosses /."`
	Tool    glob        `json:"tool,omitzero" blank:"refuse" jsonschema:"A glob for the tool's full name, or an MCP tool's bare name."`
	Added   lineRegex   `json:"added,omitzero" blank:"refuse" jsonschema:"A regular expression, searched in each line that a commit adds."`
	Removed lineRegex   `json:"removed,omitzero" blank:"refuse" jsonschema:"A regular expression, searched in each line that a commit removes."`
}

type exception struct {
	position
	Rule   text           `json:"rule" jsonschema:"The name of a built-in rule."`
	Match  exceptionMatch `json:"match" jsonschema:"What it passes over. Every key given must match."`
	Reason text           `json:"reason,omitzero" jsonschema:"Why that is safe."`
}

type exceptionMatch struct {
	Command glob      `json:"command,omitzero" blank:"refuse" jsonschema:"A glob for the command, with its variables resolved."`
	Target  glob      `json:"target,omitzero" blank:"refuse" jsonschema:"A glob for the database, branch, cluster or workspace acted on."`
	Dir     glob      `json:"dir,omitzero" blank:"refuse" jsonschema:"A glob for the folder in which the command runs."`
	Path    pathGlobs `json:"path,omitzero" blank:"refuse" jsonschema:"A glob for the file, or a list in which ! excludes."`
	Tool    glob      `json:"tool,omitzero" blank:"refuse" jsonschema:"A glob for the tool's full name, or an MCP tool's bare name."`
}

type signals struct {
	AlwaysAsk placeNames `json:"always_ask,omitzero" jsonschema:"Built-in places in which even a harmless change is asked about, or all."`
	Guards    guardNames `json:"guards,omitzero" jsonschema:"Names of functions, decorators and middleware that count as guards."`
}

type tool struct {
	position
	Action   toolAction      `json:"action,omitzero" jsonschema:"The answer for every call of the tool."`
	Analyzer word[analyzers] `json:"analyzer,omitzero" jsonschema:"Answer by what the arguments would do."`
	Argument text            `json:"argument,omitzero" jsonschema:"The field of the input that the analyzer reads."`
	Risks    risks           `json:"risks,omitzero" jsonschema:"The answer for each risk. One that is left out is prompt."`
	Fallback toolAction      `json:"fallback,omitzero" jsonschema:"The answer for content that cannot be parsed. The default is prompt."`
	Message  text            `json:"message,omitzero" jsonschema:"Why, and what to do instead."`
}

// expand reads "name: deny" as "name: {action: deny}".
func (*tool) expand(node *yaml.Node) *yaml.Node {
	key := &yaml.Node{Kind: yaml.ScalarNode, Line: node.Line, Value: "action"}
	return &yaml.Node{Kind: yaml.MappingNode, Line: node.Line, Content: []*yaml.Node{key, node}}
}

type risks struct {
	Safe        toolAction `json:"safe,omitzero"`
	Read        toolAction `json:"read,omitzero"`
	Write       toolAction `json:"write,omitzero"`
	Destructive toolAction `json:"destructive,omitzero"`
	Dangerous   toolAction `json:"dangerous,omitzero"`
}

type commandRule struct {
	position
	Name    text        `json:"name,omitzero" jsonschema:"Shown in verdicts, and used by disable."`
	Pattern regex       `json:"pattern,omitzero" jsonschema:"A regular expression, searched in the whole command text."`
	Program texts       `json:"program,omitzero" jsonschema:"The program's name, or several."`
	Verbs   []regex     `json:"verbs,omitzero" jsonschema:"Regular expressions for what follows the program and its options."`
	Target  regex       `json:"target,omitzero" jsonschema:"A regular expression for the branch, cluster or workspace acted on."`
	Reason  text        `json:"reason,omitzero" jsonschema:"Why it matters."`
	When    word[tiers] `json:"when,omitzero" jsonschema:"When to ask. The default is immediate."`
}

type pathRule struct {
	position
	Name    text        `json:"name,omitzero" jsonschema:"Shown in verdicts, and used by disable."`
	Pattern regex       `json:"pattern" jsonschema:"A regular expression, searched in the path."`
	Reason  text        `json:"reason,omitzero" jsonschema:"Why it matters."`
	When    word[tiers] `json:"when,omitzero" jsonschema:"When to ask. The default is commit."`
}

type mcpName struct {
	position
	regex
}

type provider struct {
	position
	Name      text              `json:"name"`
	Command   command           `json:"command" jsonschema:"Run in the repository, with no shell."`
	Questions []word[questions] `json:"questions,omitzero" jsonschema:"What it is asked."`
	Timeout   duration          `json:"timeout,omitzero" jsonschema:"Seconds for one answer. The default is 10."`
}

type classifier struct {
	position
	Enabled flag    `json:"enabled,omitzero"`
	Command command `json:"command,omitzero" jsonschema:"Reads the call as JSON and prints ALLOW, CONFIRM or DENY, then a reason."`
}

type decisions struct {
	position
	Mode               word[modes]         `json:"mode,omitzero" jsonschema:"strict refuses a commit whose findings nobody can answer. observe is a trial that stops none."`
	Review             word[reviews]       `json:"review,omitzero" jsonschema:"all puts a person's own changes on the card too."`
	Authorities        texts               `json:"authorities,omitzero" jsonschema:"Emails or names of those whose answers pass verify. Empty means everyone."`
	Independent        flag                `json:"independent,omitzero" jsonschema:"An author's own answer does not pass verify."`
	ProductionBranches texts               `json:"production_branches,omitzero" jsonschema:"Branches beside main, master and production that count as production."`
	SessionScope       flag                `json:"session_scope,omitzero" jsonschema:"Whether this file's ask rules can be approved for a whole session."`
	IndirectCommands   word[indirectTiers] `json:"indirect_commands,omitzero" jsonschema:"When to ask about eval, source, scripts and a variable as the program."`

	RuleThreshold       foreign `json:"rule_threshold,omitzero"`
	RuleDecayDays       foreign `json:"rule_decay_days,omitzero"`
	CommitWindowSeconds foreign `json:"commit_window_seconds,omitzero"`
}

type approvals struct {
	AwayAfter duration `json:"away_after,omitzero" jsonschema:"How long without a sign of you counts as away. The default is 5m."`
	Hold      duration `json:"hold,omitzero" jsonschema:"How long a request waits for your answer. The default is 9m, and the most is 9m30s."`
}

type test struct {
	position
	Name    text           `json:"name,omitzero"`
	Command text           `json:"command,omitzero" jsonschema:"A shell line. It is judged, never run."`
	Path    text           `json:"path,omitzero" jsonschema:"A file to edit."`
	Added   texts          `json:"added,omitzero" jsonschema:"Lines that the edit of path adds."`
	Removed texts          `json:"removed,omitzero" jsonschema:"Lines that the edit of path removes."`
	Read    text           `json:"read,omitzero" jsonschema:"A file to read."`
	URL     text           `json:"url,omitzero" jsonschema:"An address to fetch."`
	MCP     text           `json:"mcp,omitzero" jsonschema:"An MCP tool, such as mcp__db__query."`
	Tool    text           `json:"tool,omitzero" jsonschema:"The tool, if not the usual one: Write for a path, or by itself WebSearch."`
	Input   anyJSON        `json:"input,omitzero" jsonschema:"The tool's arguments."`
	Branch  text           `json:"branch,omitzero" jsonschema:"The branch to assume. The default is main."`
	Time    moment         `json:"time,omitzero" jsonschema:"The local time to assume, as 2030-01-31 22:00. The default is a Wednesday at noon."`
	Want    word[outcomes] `json:"want" jsonschema:"The verdict wanted."`
}

type (
	toolAction = word[actions]

	actions       struct{}
	analyzers     struct{}
	indirectTiers struct{}
	kinds         struct{}
	modes         struct{}
	outcomes      struct{}
	questions     struct{}
	reviews       struct{}
	tiers         struct{}
)

func (actions) words() []string       { return []string{"deny", "ask", "confirm", "prompt", "allow"} }
func (indirectTiers) words() []string { return append(tiers{}.words(), "allow") }
func (kinds) words() []string         { return []string{"shell", "edit", "read", "mcp", "fetch"} }
func (modes) words() []string {
	return []string{string(policy.Open), string(policy.Strict), string(policy.Observe)}
}
func (reviews) words() []string {
	return []string{string(policy.ReviewAgent), string(policy.ReviewAll)}
}
func (tiers) words() []string { return []string{"immediate", "commit", "observe"} }

func (analyzers) words() []string {
	return []string{string(policy.SQL), string(policy.Filesystem), string(policy.Shell)}
}

func (outcomes) words() []string {
	return append(actions{}.words(), "at-commit", "observe", "no-opinion")
}

func (questions) words() []string {
	var names []string
	for _, question := range providers.Questions() {
		names = append(names, string(question))
	}
	return names
}
