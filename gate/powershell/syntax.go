// Package powershell parses PowerShell far enough to tell which commands a script runs, and with what.
// It follows version 7, and accepts a little more than PowerShell does.
//
// Go has no library for this. Tree-sitter's grammar needs cgo, its port to Go is not all open source, and asking
// PowerShell's own parser would start a slow process for every call.
package powershell

// Script is parsed code.
type Script struct {
	Block
	// Quoted is each run of plain text in its strings, in order.
	Quoted []Quoted
}

// Quoted is plain text in a string, written between two offsets of the code.
type Quoted struct {
	Start, End int
	Value      string
	Here       bool // in a here-string
}

// Node is a statement or an expression: a pointer to one of the types that embed Written.
type Node interface{ Source() string }

// Written is the code of a node.
type Written struct{ code string }

// Source returns the node as it is written.
func (w Written) Source() string { return w.code }

// Block is a script block, or the body of a function or a script.
type Block struct {
	Written
	Parameters []Parameter
	Body       []Node
}

// Parameter is one that a block declares.
type Parameter struct {
	Name    string // in lower case
	Switch  bool
	Default Node // or nil
}

// Pipeline is stages joined by "|".
type Pipeline struct {
	Written
	Stages []Node
}

// Chain is pipelines joined by "&&" and "||".
type Chain struct {
	Written
	Links []Node
}

// Command is a call of a cmdlet, function, script, block or program.
type Command struct {
	Written
	Name   Node
	Dotted bool // run in the caller's scope
	Args   []Argument
}

// Argument is "value", "-Name", "-Name:value", "@splat", or what follows "--%".
type Argument struct {
	Name     string // with its dash
	Value    Node
	Splat    bool
	Verbatim string
}

// Redirected is a stage whose output goes to files.
type Redirected struct {
	Written
	Stage Node
	To    []Redirection
}

// Redirection is one "> file".
type Redirection struct {
	File    Node
	Appends bool
	Output  bool // it takes the ordinary output, and not only errors or the like
}

// Assignment is "target = value", or another of its operators.
type Assignment struct {
	Written
	Target, Value Node
	Operator      string
}

// Control is a statement that begins with a keyword, such as if, switch, while, try or return.
type Control struct {
	Written
	Keyword string // in lower case
	Subject Node   // what a switch tests, or what is returned or thrown; or nil
	Clauses []Clause
}

// Clause is a block and the condition or pattern before it, which may be nil.
type Clause struct {
	Test Node
	Body *Block
}

// ForEach is the foreach statement.
type ForEach struct {
	Written
	Variable string
	Items    Node
	Body     *Block
}

// Function defines a function or a filter.
type Function struct {
	Written
	Name string // in lower case
	Body *Block
}

// Text is a string, a number or a bare word.
type Text struct {
	Written
	Parts []Part
}

// Part is plain text, or else something to expand.
type Part struct {
	Plain    string
	Expanded Node
}

// Variable is "$name".
type Variable struct {
	Written
	Name string // in lower case, with its scope or drive: "env:temp"
}

// Group is statements in "( )", "$( )" or "@( )".
type Group struct {
	Written
	Body []Node
}

// Array is items joined by commas.
type Array struct {
	Written
	Items []Node
}

// Table is a hash table.
type Table struct {
	Written
	Keys, Values []Node
}

// Type is "[name]", and the operand that it converts, or nil.
type Type struct {
	Written
	Name    string // in lower case, without a leading "system."
	Operand Node
}

// Member is a property or a method of a value or a Type.
type Member struct {
	Written
	Of, Name Node
	Called   bool
	Args     []Node
}

// Index is "of[key]".
type Index struct {
	Written
	Of, Key Node
}

// Operation applies operators from left to right. First is nil before a unary operator.
type Operation struct {
	Written
	First Node
	Steps []Step
}

// Step is an operator in lower case, and its right operand.
type Step struct {
	Operator string
	Operand  Node
}
