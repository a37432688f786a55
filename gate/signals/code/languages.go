// Package code splits source text into tokens and statements, well enough to tell code from
// comments and strings and to see what stands inside what. It accepts any text, and takes linear time.
//
// What it knows of a language is one row in this file. A highlighter's lexer would know more,
// but takes longer for one large file than a whole commit may.
package code

import (
	"path"
	"strings"

	"gitvow/gate/argv"
)

// Language is how one language spells what the reader must recognise.
type Language struct {
	Name       string
	extensions argv.Names
	files      argv.Names // whole names, in lower case

	lineComments []string
	blockComment [2]string
	quotes       []quote // longer openings first
	heredoc      string  // what comes before the name that ends one
	regexps      bool    // a slash can open a literal
	nameEndings  string  // the characters that a name may end in

	// Indented means that indentation is part of the meaning.
	Indented bool
	// Imports are the words that begin a statement which only brings in names.
	Imports argv.Names
	// Functions are the words that declare one. Without any, a declaration is known by its shape.
	Functions argv.Names
}

// quote is one way to write a string.
type quote struct {
	open, close string
	raw         bool   // a backslash escapes nothing
	doubles     bool   // its closing quote, written twice, is part of it
	multiline   bool   // an ordinary one that does not end on its line is no string
	embeds      string // opens code within it, which a brace closes
}

var (
	slashes   = []string{"//"}
	hash      = []string{"#"}
	slashStar = [2]string{"/*", "*/"}

	double       = quote{open: `"`, close: `"`}
	single       = quote{open: `'`, close: `'`}
	tripleDouble = quote{open: `"""`, close: `"""`, multiline: true}
	tripleSingle = quote{open: `'''`, close: `'''`, multiline: true}
	longDouble   = quote{open: `"`, close: `"`, multiline: true}
	longSingle   = quote{open: `'`, close: `'`, multiline: true}
)

// The languages of applications.
var (
	Go = &Language{
		Name: "Go", extensions: ".go", lineComments: slashes, blockComment: slashStar,
		quotes:  []quote{double, single, {open: "`", close: "`", raw: true, multiline: true}},
		Imports: "import", Functions: "func",
	}
	Python = &Language{
		Name: "Python", extensions: ".py .pyi", lineComments: hash, Indented: true,
		quotes:  []quote{tripleDouble, tripleSingle, double, single},
		Imports: "import from", Functions: "def",
	}
	JavaScript = &Language{
		Name: "JavaScript", extensions: ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro",
		lineComments: slashes, blockComment: slashStar, regexps: true,
		quotes:  []quote{double, single, {open: "`", close: "`", multiline: true, embeds: "${"}},
		Imports: "import",
	}
	Ruby = &Language{
		Name: "Ruby", extensions: ".rb .rake .gemspec .ru", files: "gemfile rakefile",
		lineComments: hash, blockComment: [2]string{"=begin", "\n=end"}, heredoc: "<<", regexps: true,
		nameEndings: "?!",
		quotes:      []quote{{open: `"`, close: `"`, multiline: true, embeds: "#{"}, single},
		Imports:     "require require_relative", Functions: "def",
	}
	Java = &Language{
		Name: "Java", extensions: ".java .groovy .gradle", files: "jenkinsfile", lineComments: slashes,
		blockComment: slashStar,
		quotes:       []quote{tripleDouble, tripleSingle, double, single}, Imports: "import package",
	}
	Kotlin = &Language{
		Name: "Kotlin", extensions: ".kt .kts .scala", lineComments: slashes, blockComment: slashStar,
		quotes: []quote{
			{open: `"""`, close: `"""`, raw: true, multiline: true}, {open: `"`, close: `"`, embeds: "${"}, single,
		},
		Imports: "import package", Functions: "fun def",
	}
	PHP = &Language{
		Name: "PHP", extensions: ".php", lineComments: []string{"//", "#"}, blockComment: slashStar, heredoc: "<<<",
		quotes: []quote{longDouble, longSingle}, Imports: "use namespace", Functions: "function",
	}
	Rust = &Language{
		Name: "Rust", extensions: ".rs", lineComments: slashes, blockComment: slashStar,
		quotes: []quote{
			{open: `r##"`, close: `"##`, raw: true, multiline: true}, {open: `r#"`, close: `"#`, raw: true,
				multiline: true},
			{open: `r"`, close: `"`, raw: true, multiline: true}, longDouble,
			{open: `'"`, close: `'`}, {open: `'\`, close: `'`, raw: true}, // any other apostrophe may begin a lifetime
			{open: `'(`, close: `'`}, {open: `')`, close: `'`}, {open: `'{`, close: `'`}, {open: `'}`, close: `'`},
		},
		Imports: "use", Functions: "fn",
	}
	CSharp = &Language{
		Name: "C#", extensions: ".cs", lineComments: slashes, blockComment: slashStar,
		quotes: []quote{
			{open: `"""`, close: `"""`, raw: true, multiline: true},
			{open: `@"`, close: `"`, raw: true, doubles: true, multiline: true},
			double, single,
		},
		Imports: "using",
	}
)

// Applications are the languages in which guards, protections and tests are looked for.
var Applications = []*Language{Go, Python, JavaScript, Ruby, Java, Kotlin, PHP, Rust, CSharp}

// The languages of configuration and data.
var (
	SQL = &Language{
		Name: "SQL", extensions: ".sql", lineComments: []string{"--"}, blockComment: slashStar,
		quotes: []quote{{open: `'`, close: `'`, raw: true, doubles: true, multiline: true}, double},
	}
	HCL = &Language{
		Name: "HCL", extensions: ".tf .tfvars .tofu .hcl", lineComments: []string{"#", "//"}, blockComment: slashStar,
		heredoc: "<<", quotes: []quote{{open: `"`, close: `"`, embeds: "${"}},
	}
)

var others = []*Language{
	SQL, HCL,
	{
		Name: "Bicep", extensions: ".bicep", lineComments: []string{"//", "#"}, blockComment: slashStar,
		quotes: []quote{tripleSingle, {open: "'", close: "'", embeds: "${"}},
	},
	{
		Name: "C", extensions: ".c .cc .cpp .h .hpp .m .swift .dart .proto .cedar .rules .jsonnet .prisma",
		lineComments: slashes, blockComment: slashStar, quotes: []quote{tripleDouble, double, single},
		Imports: "import",
	},
	{Name: "Elixir", extensions: ".ex .exs .rego .polar .graphql", lineComments: hash, quotes: []quote{tripleDouble,
		double}},
}

// LanguageOf returns the language of a file by its name, or nil.
func LanguageOf(file string) *Language {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	for _, list := range [][]*Language{Applications, others} {
		for _, language := range list {
			if language.extensions.Has(extension) || language.files.Has(name) {
				return language
			}
		}
	}
	return nil
}
