package shell

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// cmdReader follows the language of cmd.exe, in which every text means something. A value that is unknown
// is written "${NAME}" into the line, where cmd would put the value itself.
type cmdReader struct {
	*reader
	frame frame
}

// lines follows code line by line. Any branch may be taken, so goto and its labels change nothing.
func (c cmdReader) lines(code string) stream {
	var out collector
	for code = strings.ReplaceAll(code, "\r\n", "\n"); code != "" && c.spend(stepCost); {
		end := cmdLineEnd(code)
		out.add(c.list(c.expandPercents(code[:end])), c.frame)
		code = code[min(end+1, len(code)):]
	}
	return out.stream()
}

// cmdLineEnd returns where a line ends, with the blocks that it opens: cmd expands all of that at once.
func cmdLineEnd(code string) int {
	end := 0
	for {
		end += cmdPieceEnd(code[end:])
		if end == len(code) || code[end] == '\n' {
			return end
		}
		end++
	}
}

// cmdPieceEnd returns the first "&", "|" or line end that stands outside quotes and blocks.
func cmdPieceEnd(code string) int {
	first := strings.ToLower(strings.TrimLeft(code[:min(len(code), sniffSize)], " \t@"))
	if strings.HasPrefix(first, ":") || strings.HasPrefix(first, "rem ") {
		line, _, _ := strings.Cut(code, "\n")
		return len(line)
	}
	hasBlocks := argv.Names("(* if for").Has(strings.SplitN(first, " ", 2)[0])
	open := 0
	for at, c := range cmdSyntax(code) {
		switch {
		case c == '(' && hasBlocks:
			open++
		case c == ')' && open > 0:
			open--
		case c == '&' && at > 0 && code[at-1] == '>':
		case open == 0 && strings.ContainsRune("&|\n", rune(c)):
			return at
		}
	}
	return len(code)
}

// cmdSyntax yields the characters that are neither in quotes nor escaped. A quote ends with its line.
func cmdSyntax(code string) func(yield func(at int, c byte) bool) {
	return func(yield func(int, byte) bool) {
		inQuotes := false
		for at := 0; at < len(code); at++ {
			switch c := code[at]; {
			case c == '"':
				inQuotes = !inQuotes
			case inQuotes && c != '\n':
			case c == '^':
				at++
			default:
				inQuotes = false
				if !yield(at, c) {
					return
				}
			}
		}
	}
}

// cutBlock returns what the "(" at the start of code encloses, and what follows it.
func cutBlock(code string) (inside, rest string) {
	open := 0
	for at, c := range cmdSyntax(code) {
		switch c {
		case '(':
			open++
		case ')':
			open--
		}
		if open == 0 {
			return code[1:at], code[at+1:]
		}
	}
	return code[1:], ""
}

// cutWord returns the first word of code as it is written, and what follows it.
func cutWord(code string) (word, rest string) {
	code = strings.TrimLeft(code, blanks)
	for at, c := range cmdSyntax(code) {
		if strings.ContainsRune(" \t\n", rune(c)) {
			return code[:at], strings.TrimLeft(code[at:], " \t")
		}
	}
	return code, ""
}

// list follows commands joined by "&", "&&", "||", "|" and line ends.
func (c cmdReader) list(code string) stream {
	if !c.spend(len(code)) || !c.descend() {
		return unknownStream()
	}
	defer c.ascend()
	var out collector
	for outer := c.frame; code != "" && c.spend(stepCost); {
		end := cmdPieceEnd(code)
		piece, rest := code[:end], code[end:]
		pipes := strings.HasPrefix(rest, "|") && !strings.HasPrefix(rest, "||")
		code = strings.TrimLeft(rest, "&|\n")
		c.frame.captured = outer.captured || pipes
		from := c.dir
		printed := c.statement(piece)
		c.frame = outer
		if pipes {
			c.frame.stdin = printed
			continue
		}
		out.add(printed, outer)
		if c.dir != from && len(rest) == len(code)+1 && code != "" {
			c.afterMissingFolder(from, c.frame, func() { c.list(code) })
		}
	}
	return out.stream()
}

func (c cmdReader) statement(code string) stream {
	code = strings.TrimSpace(strings.TrimLeft(code, " \t@,;"))
	word, rest := cutWord(code)
	switch word = strings.ToLower(word); {
	case code == "" || word == "rem" || code[0] == ':':
		return stream{}
	case code[0] == '(':
		inside, after := cutBlock(code)
		out := c.list(inside)
		c.simple(after)
		return out
	case word == "if":
		c.condition(rest)
	case word == "for":
		c.loop(rest)
	default:
		return c.simple(code)
	}
	return unknownStream()
}

// condition follows both branches of an if, given what follows that word.
func (c cmdReader) condition(code string) {
	word, rest := cutWord(code)
	for argv.Names("/i not").Has(strings.ToLower(word)) {
		word, rest = cutWord(rest)
	}
	next, afterNext := cutWord(rest)
	switch {
	case argv.Names("== equ neq lss leq gtr geq").Has(strings.ToLower(next)):
		_, rest = cutWord(afterNext)
	case !strings.Contains(strings.TrimSuffix(word, "=="), "=="): // such as "exist FILE"
		rest = afterNext
	}
	otherwise := ""
	if strings.HasPrefix(rest, "(") {
		rest, otherwise = cutBlock(rest)
		_, otherwise = cutWord(otherwise)
	}
	before := c.dir
	c.perhaps(func() { c.list(rest) })
	c.perhaps(func() { c.list(otherwise) })
	if c.dir != before {
		c.dir.Unknown = true
	}
}

// loop follows "[options] %v in (set) do command" once for each item.
func (c cmdReader) loop(code string) {
	var options []string
	name, rest := cutWord(code)
	for ; rest != "" && !strings.HasPrefix(name, "%"); name, rest = cutWord(rest) {
		options = append(options, name)
	}
	open := strings.IndexByte(rest, '(')
	if open < 0 || len(name) != len("%v") {
		return
	}
	set, body := cutBlock(rest[open:])
	_, body = cutWord(body)
	for _, item := range c.loopItems(options, strings.TrimSpace(set)) {
		if item.Unknown {
			item.Text = "${" + name[1:] + "}"
		}
		if !c.spend(len(body) + strings.Count(body, "%")*len(item.Text)) {
			return
		}
		c.list(strings.NewReplacer(name, item.Text, "%~"+name[1:], item.Text, "%~f"+name[1:], item.Text).Replace(body))
	}
}

func (c cmdReader) loopItems(options []string, set string) []argv.Word {
	has := func(name string) bool {
		return slices.ContainsFunc(options, func(option string) bool { return strings.EqualFold(option, name) })
	}
	items := windowsFields(c.frame.literal(withoutCommas(set)), false)
	switch {
	case has("/l"):
		return []argv.Word{someNumber()}
	case has("/f") && len(set) > 1 && strings.ContainsAny(set[:1], "'`"):
		c.frame.captured = true
		out := c.subshell(func() stream { return c.list(unescapeCarets(set[1 : len(set)-1])) })
		return []argv.Word{out.With(strings.TrimSpace(out.Text))}
	case has("/f"):
		return []argv.Word{unknown("")}
	case has("/r"):
		root := c.dir
		if last := options[len(options)-1]; !isCmdSwitch(last) {
			root = under(c.dir, Join(windowsFields(c.frame.literal(last), false), ""))
		}
		for i, item := range items {
			items[i] = named(root, item, true)
		}
	}
	return items
}

// withoutCommas puts spaces for the commas and semicolons at which cmd's own commands also part their operands.
func withoutCommas(code string) string {
	spaced := []byte(code)
	for at, c := range cmdSyntax(code) {
		if c == ',' || c == ';' {
			spaced[at] = ' '
		}
	}
	return string(spaced)
}

func unescapeCarets(code string) string {
	var out strings.Builder
	inQuotes := false
	for at := 0; at < len(code); at++ {
		if code[at] == '"' {
			inQuotes = !inQuotes
		} else if code[at] == '^' && !inQuotes && at+1 < len(code) {
			at++
		}
		out.WriteByte(code[at])
	}
	return out.String()
}

// simple follows one command with its redirections.
func (c cmdReader) simple(code string) stream {
	command := c.begin(strings.TrimSpace(code))
	code = c.expandBetween(code, "!", func(string) (argv.Word, int) { return argv.Word{}, 0 })
	code, to := c.redirections(strings.ReplaceAll(code, "^\n", ""), &command)
	if to.input != nil {
		c.frame.stdin = c.texts.open(*to.input)
	}
	c.frame.captured = c.frame.captured || to.stdout != nil
	line := c.frame.doubts.With(unescapeCarets(strings.TrimSpace(code)))
	word, rest := cutWord(line.Text)
	if name, _, attached := strings.Cut(word, "/"); attached && cmdBuiltins.Has(strings.ToLower(name)) { // "rd/s"
		word, rest = name, line.Text[len(name):]
	} else if argv.Names(`cd.. cd\*`).Has(strings.ToLower(word)) {
		word, rest = word[:2], line.Text[2:]
	}
	var out stream
	switch name := strings.ToLower(word); name {
	case "set":
		c.setVariable(rest, command.Source)
	case "echo":
		command.Args = []argv.Word{{Text: "echo"}, c.frame.literal(rest)}
		out = c.reader.run(command, c.frame)
	default:
		if cmdBuiltins.Has(name) {
			rest = withoutCommas(rest)
		}
		args := windowsFields(line.With(rest), !cmdBuiltins.Has(name))
		command.Args = append(windowsFields(line.With(word), false), args...)
		out = c.run(command)
	}
	if to.stdout == nil {
		return out
	}
	c.save(*to.stdout, out.Word, to.appends)
	return stream{}
}

// cmdRedirections is where a command's input comes from and its output goes, or nil.
type cmdRedirections struct {
	input, stdout *argv.Word
	appends       bool
}

// redirections takes them out of a command's text, and gives the command their files.
func (c cmdReader) redirections(code string, command *Command) (string, cmdRedirections) {
	var to cmdRedirections
	var kept strings.Builder
	for c.spend(stepCost) {
		at := firstRedirection(code)
		before, rest := code[:at], code[at:]
		if rest == "" {
			break
		}
		ofErrors := strings.HasSuffix(before, " 2")
		kept.WriteString(strings.TrimSuffix(strings.TrimSuffix(before, " 2"), " 1") + " ")
		target, _ := cutWord(strings.TrimLeft(rest, "<>"))
		c.spend(len(target))
		target = target[:firstRedirection(target)]
		code = strings.TrimLeft(rest, "<> \t")[len(target):]
		if target == "" || target[0] == '&' {
			continue
		}
		name := Join(windowsFields(c.frame.doubts.With(target), false), "")
		file := File{Access: Writes, Redirect: true, Spares: strings.HasPrefix(rest, ">>")}
		file.Path = command.Abs(windowsPath(&invocation{Command: *command, frame: c.frame}, name))
		if rest[0] == '<' {
			file.Access, to.input = Reads, &file.Path
		} else if !ofErrors {
			to.stdout, to.appends = &file.Path, file.Spares
		}
		if !isPseudoFile(file.Path.Text) && c.spend(fileCost+pathCost(file.Path)) {
			command.Files = append(command.Files, file)
		}
	}
	return kept.String() + code, to
}

func firstRedirection(code string) int {
	for at, c := range cmdSyntax(code) {
		if c == '<' || c == '>' {
			return at
		}
	}
	return len(code)
}
