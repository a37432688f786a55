package shell

import (
	"strings"

	"gitvow/gate/argv"
)

// cmdlet is one of PowerShell's own commands. Names are in lower case, as in a signature.
type cmdlet struct {
	names                        argv.Names // its own, and then its aliases
	positional, valued, switches string
	piped                        string // the parameter that takes the pipeline's objects
	// as is the Unix command that it is read as. One without is followed by its name, or only works out a value.
	as template
}

const (
	literalPath = "literalpath|pspath|lp "
	itemOptions = literalPath + "filter include exclude credential "
	webValued   = "method custommethod|cm body outfile infile headers contenttype credential useragent proxy " +
		"timeoutsec websession sessionvariable|sv token authentication form maximumredirection " +
		"maximumretrycount retryintervalsec"
	webSwitches = "usebasicparsing usedefaultcredentials skipcertificatecheck skiphttperrorcheck passthru resume"
)

var cmdlets = []cmdlet{
	{names: "remove-item ri rm del erase rd rmdir", positional: "path", valued: itemOptions + "stream",
		switches: "recurse force", piped: "path", as: "rm -r?recurse -f?force -- /path"},
	{names: "copy-item cpi cp copy", positional: "path destination", valued: itemOptions + "fromsession tosession",
		switches: "recurse force container passthru", piped: "path", as: "cp -r?recurse -- /path /destination"},
	{names: "move-item mi mv move", positional: "path destination", valued: itemOptions,
		switches: "force passthru", piped: "path", as: "mv -n!force -- /path /destination"},
	{names: "rename-item rni ren", positional: "path newname", valued: literalPath + "credential",
		switches: "force passthru", piped: "path", as: "mv -n -T -- /path /destination"},
	{names: "new-item ni", positional: "path", valued: "name itemtype|type value|target credential",
		switches: "force", piped: "value", as: "touch -- /path"},
	{names: "mkdir md", positional: "path", valued: "name", switches: "force", as: "mkdir -- /path"},
	{names: "set-item si", positional: "path value", valued: itemOptions, switches: "force passthru",
		as: "tee -- /path"},
	{names: "set-content sc", positional: "path value", valued: itemOptions + "encoding stream",
		switches: "force nonewline passthru asbytestream", as: "tee -- /path <value"},
	{names: "add-content ac", positional: "path value", valued: itemOptions + "encoding stream",
		switches: "force nonewline passthru asbytestream", as: "tee -a -- /path <value"},
	{names: "clear-content clc clear-item cli", positional: "path", valued: itemOptions + "stream", switches: "force",
		piped: "path", as: "truncate -s 0 -- /path"},
	{names: "out-file", positional: "path|filepath encoding", valued: literalPath + "width inputobject",
		switches: "append force noclobber|nooverwrite nonewline",
		as:       "tee -a?append -a?noclobber -- /path <inputobject"},
	{names: "tee-object tee", positional: "path|filepath", valued: literalPath + "variable encoding inputobject",
		switches: "append", as: "tee -a?append -- /path <inputobject"},
	{names: "export-csv epcsv", positional: "path delimiter", valued: literalPath + "encoding inputobject",
		switches: "append force noclobber|nooverwrite notypeinformation|nti",
		as:       "tee -a?append -a?noclobber -- /path"},
	{names: "export-clixml", positional: "path", valued: literalPath + "encoding inputobject depth",
		switches: "force noclobber", as: "tee -a?noclobber -- /path"},
	{names: "get-content gc cat type", positional: "path", switches: "raw force wait asbytestream", piped: "path",
		valued: itemOptions + "totalcount|first|head tail|last readcount encoding delimiter stream",
		as:     "cat -- /path"},
	{names: "import-csv ipcsv", positional: "path delimiter", valued: literalPath + "header encoding",
		as: "cut -- /path"},
	{names: "format-hex fhx", positional: "path", valued: literalPath + "count offset encoding", as: "od -- /path"},
	{names: "select-string sls", positional: "pattern path", as: "grep -e=$pattern -- /path",
		valued:   literalPath + "include exclude context encoding inputobject",
		switches: "simplematch casesensitive quiet list notmatch allmatches raw"},
	{names: "compress-archive", positional: "path destinationpath", valued: "literalpath|pspath compressionlevel",
		switches: "force update", piped: "path", as: "zip -r -- /destinationpath /path"},
	{names: "expand-archive", positional: "path destinationpath", valued: "literalpath|pspath", switches: "force",
		piped: "path", as: "unzip -d=/destinationpath -- /path"},
	{names: "set-acl", positional: "path aclobject", valued: itemOptions, as: "setfacl -m=$aclobject -- /path"},
	{names: "set-itemproperty sp new-itemproperty", positional: "path name value", valued: itemOptions,
		switches: "force", as: "chattr + -- /path"},
	{names: "remove-itemproperty rp", positional: "path name", valued: itemOptions, switches: "force",
		as: "chattr - -- /path"},

	{names: "get-childitem gci ls dir", positional: "path filter",
		valued:   literalPath + "include exclude depth attributes",
		switches: "recurse|s|r force name file|af directory|ad hidden|ah|h", piped: "path", as: "ls -- /path"},
	{names: "get-item gi", positional: "path", valued: itemOptions, switches: "force", piped: "path",
		as: "ls -d -- /path"},
	{names: "resolve-path rvpa convert-path cvpa", positional: "path", valued: literalPath, piped: "path",
		as: "ls -d -- /path"},
	{names: "test-path", positional: "path", valued: itemOptions + "pathtype|type", as: "test -e /path"},
	{names: "get-location gl pwd", as: "pwd"},
	{names: "set-location sl cd chdir", positional: "path", valued: literalPath, piped: "path", as: "cd -- /path"},
	{names: "push-location pushd", positional: "path", valued: literalPath + "stackname", as: "pushd -- /path"},
	{names: "pop-location popd", valued: "stackname", as: "popd"},
	{names: "join-path", positional: "path childpath", valued: "additionalchildpath", switches: "resolve",
		piped: "path"},
	{names: "split-path", positional: "path", valued: literalPath, switches: "parent leaf resolve", piped: "path"},
	{names: "new-temporaryfile"},

	{names: "invoke-webrequest iwr curl wget invoke-restmethod irm", positional: "uri", valued: webValued,
		switches: webSwitches, as: "curl -X=$method -X=$custommethod -d=$body -o=/outfile -T=/infile -- $uri"},
	{names: "start-bitstransfer", positional: "source destination", as: "curl -o=/destination -- $source"},
	{names: "invoke-sqlcmd", positional: "query", valued: "serverinstance database inputfile username password " +
		"connectionstring", as: "sqlcmd -S=$serverinstance -d=$database -Q=$query -i=/inputfile"},
	{names: "stop-process spps kill", positional: "id", valued: "name|processname", switches: "force",
		as: "pkill -- $name $id"},
	{names: "start-sleep sleep", positional: "seconds", valued: "milliseconds|ms", as: "sleep $seconds"},

	{names: "invoke-expression iex", positional: "command", piped: "command", as: "eval -- $command"},
	{names: "start-process saps start", positional: "filepath|pspath|path argumentlist|args",
		valued: "workingdirectory verb windowstyle credential|runas redirectstandardoutput|rso " +
			"redirectstandarderror|rse redirectstandardinput|rsi environment",
		switches: "wait passthru nonewwindow|nnw"},
	{names: "invoke-command icm start-job sajb", positional: "scriptblock|command",
		valued: "argumentlist|args computername|cn session hostname vmname credential name filepath " +
			"workingdirectory initializationscript inputobject", switches: "nonewscope asjob"},
	{names: "import-module ipmo", positional: "name", valued: "scope prefix", switches: "force global", as: ". /name"},
	{names: "set-alias sal new-alias nal", positional: "name value", valued: "scope", switches: "force", as: "alias"},
	{names: "set-variable sv set new-variable nv", positional: "name value", valued: "scope", switches: "force"},
	{names: "get-command gcm", positional: "name", valued: "commandtype|type module", as: "which $name"},
	{names: "new-object", positional: "typename argumentlist|args", valued: "comobject property"},

	{names: "write-output write echo", positional: "inputobject", switches: "noenumerate", piped: "inputobject",
		as: "echo $inputobject"},
	{names: "write-host write-verbose write-warning write-error write-information", as: "echo"},
	{names: "foreach-object foreach %", positional: "process", valued: "begin end parallel membername throttlelimit"},
	{names: "where-object where ?", positional: "property value", valued: "filterscript",
		switches: "eq|ieq like|ilike ne|ine notlike|inotlike match|imatch"},
	{names: "select-object select", positional: "property", valued: "expandproperty first last skip",
		switches: "unique"},
	{names: "sort-object sort out-string get-unique gu"},
	{names: "out-null out-host oh"},
	{names: "get-date new-guid get-random"},
	{names: "format-table ft format-list fl format-wide fw measure-object measure group-object group get-member gm " +
		"convertto-json convertfrom-json convertto-csv convertfrom-csv compare-object compare"},
}

func findCmdlet(name string) (*cmdlet, bool) {
	for i := range cmdlets {
		if cmdlets[i].names.Has(name) {
			return &cmdlets[i], true
		}
	}
	return nil, false
}

// name returns the name by which the reader knows the cmdlet and those that share its row.
func (c *cmdlet) name() string {
	name, _, _ := strings.Cut(string(c.names), " ")
	return name
}

func (c *cmdlet) signature() signature {
	return signature{strings.Fields(c.positional), strings.Fields(c.valued), strings.Fields(c.switches), true}
}
