package code

// Tokenize returns all of a text's tokens but its comments, for a reader that follows brackets across statements.
func Tokenize(language *Language, text string) Tokens {
	return lex(language, text).tokens
}
