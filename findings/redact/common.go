package redact

import "strings"

// Common reports whether a text is made only of words that programs commonly take and of
// small numbers, as "db:migrate", "v1.2" and "30s" are, and so is plainly no secret.
func Common(text string) bool {
	const longestNumber, mostNumbers = 3, 4
	numbers := 0
	separates := func(r rune) bool { return strings.ContainsRune("-_:./,*", r) }
	for part := range strings.FieldsFuncSeq(text, separates) {
		digits := strings.TrimRight(strings.TrimPrefix(part, "v"), "smhd")
		if digits != "" && run(digits, isDigit) == len(digits) && len(digits) <= longestNumber {
			numbers++
		} else if !isCommonWord(part) {
			return false
		}
	}
	return numbers <= mostNumbers
}

func isCommonWord(word string) bool {
	if run(word, isWord) < len(word) {
		return false
	}
	listed := func(word string) bool { return strings.Contains(commonWords, " "+word+" ") }
	return listed(word) || listed(strings.TrimSuffix(word, "s"))
}

// commonWords leaves out those that are also usual passwords, such as admin, root and secret.
const commonWords = " " +
	// What a program is told to do.
	"abort activate add analyze append apply approve archive assemble attach audit auth backfill backup bench bind " +
	"boot bootstrap build bump bundle call cancel change check checkout clean cleanup clear clone close collect " +
	"commit compare compile complete completion compose config configure connect convert copy count create cut " +
	"deactivate debug decode decrypt delete demote deploy describe destroy detach diff disable disconnect doctor " +
	"down downgrade download drain drop dump edit enable encode encrypt eval exec execute exit explain export " +
	"extract fetch find finish fix flush fmt force format freeze gen generate get grant help import index info " +
	"ingest init insert inspect install invoke kill launch link lint list load lock log login logout ls make " +
	"manage merge migrate modify monitor mount move new notify open pack patch pause ping plan prepare preview " +
	"print process promote provision prune publish pull purge push put query read rebuild refresh register reindex " +
	"release reload remove rename render repair replace replay report reset resolve restart restore resume retry " +
	"revert review revoke rewind rm rollback rollout rotate run save scale scan search seed select send serve set " +
	"setup ship show sign start stat status stop submit switch sync tail teardown test tidy trigger truncate trust " +
	"typecheck undo uninstall unlink unlock unset up update upgrade upload use validate verify vet view wait watch " +
	"whoami wipe write " +
	// What it is told to do that to.
	"account agent api app asset backend bin branch bucket cache cert client cluster cmd code container coverage " +
	"dashboard data database db dep dependency dist doc domain entry env environment event file frontend function " +
	"group head hook host image instance internal issue item job key lib member message migration model module " +
	"network node org package page permission pipeline pkg plugin policy port profile project queue record region " +
	"repo resource role route rule schema script server service session setting shell site snapshot src stack " +
	"state storage store table tag target task team template tenant token tool user version volume web worker " +
	"workflow workspace " +
	// Where and how.
	"all alpha any auto base beta canary ci current default dev development dry e2e error false fast full global " +
	"integration last latest live local localhost main manual master next nightly no none now off on only origin " +
	"own preprod private prod production public qa quick quiet race remote sanctum sandbox self short smoke " +
	"stable stage staging strict true uat unit verbose warn yes east west north south central us eu ap " +
	// Formats.
	"csv css go html js json jsonl md py rb rs sh sql text toml ts tsx txt xml yaml yml "
