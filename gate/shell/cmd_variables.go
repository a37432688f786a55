package shell

import (
	"path"
	"strings"

	"gitvow/gate/argv"
)

// expandPercents fills in %NAME%, a script's %1 and %~dp0, and makes one % of two.
func (r *reader) expandPercents(code string) string {
	return r.expandBetween(code, "%", func(rest string) (value argv.Word, length int) {
		modified := strings.TrimLeft(rest, "~dpfnx")
		switch length = len(rest) - len(modified) + 1; {
		case strings.HasPrefix(rest, "%"):
			return argv.Word{Text: "%"}, 1
		case strings.HasPrefix(rest, "*") && len(r.params) > 0:
			return windowsLine(r.params[1:]), 1
		case modified == "" || modified[0] < '0' || modified[0] > '9', length > 1 && rest[0] != '~':
			return value, 0
		}
		values, known := r.lookupParam(int(modified[0] - '0'))
		value = Join(values, "")
		if !known {
			value = unknown(modified[:1])
		} else if strings.HasPrefix(rest, "~dp") {
			value.Text = path.Dir(value.Text) + "/"
		}
		return value, length
	})
}

// expandBetween fills in the variables whose names stand between two marks. special may read what follows a mark.
func (r *reader) expandBetween(code, mark string, special func(rest string) (argv.Word, int)) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(code, mark)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		value, length := special(rest)
		if written, _, closed := strings.Cut(rest, mark); length == 0 && closed {
			if name, edit, _ := strings.Cut(written, ":"); name != "" && !strings.ContainsAny(name, " \t\n\"\\/") {
				value, length = r.cmdVariable(name), len(written)+1
				value.Unknown = value.Unknown || edit != ""
			}
		}
		switch code = rest[length:]; {
		case length == 0:
			out.WriteString(mark)
		case value.Unknown || !r.spend(len(value.Text)):
			out.WriteString("${" + without(strings.TrimSuffix(rest[:length], mark), `&|<>()^ "`) + "}")
		default:
			out.WriteString(value.Text)
		}
	}
}

func (r *reader) cmdVariable(name string) argv.Word {
	switch strings.ToUpper(name) {
	case "CD":
		return r.dir
	case "ERRORLEVEL":
		return someNumber()
	}
	return r.environment(name, "")
}

func (c cmdReader) setVariable(code, source string) {
	word, rest := cutWord(code)
	computed := isCmdSwitch(word) // by /a or /p
	if computed {
		code = rest
	}
	if last := strings.LastIndexByte(code, '"'); last > 0 && code[0] == '"' {
		code = code[1:last]
	}
	if name, text, assigns := strings.Cut(code, "="); assigns {
		value := c.frame.literal(text)
		value.Unknown = value.Unknown || computed || strings.Contains(text, "${")
		c.setEnvironment(name, value, source, c.frame)
	}
}
