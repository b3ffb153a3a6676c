// Package bridge lets generated methods at the private state of a jwriter.Writer
// and a jlexer.Lexer, whose packages export only what easyjson's do.
// Those packages import this one, and set its variables.
package bridge

var (
	// Depth returns the count of arrays and objects that are open around a *jwriter.Writer's next value.
	Depth func(writer any) *int

	// Begin returns the offset of a *jlexer.Lexer's next value, for the caller to read.
	// It reports false if the lexer has failed.
	Begin func(lexer any) (start int, ok bool)
	// Place tells a *jlexer.Lexer that its latest value lay between two offsets.
	Place func(lexer any, start, end int)
	// Note gives a *jlexer.Lexer a *jlexer.LexerError that need not be fatal.
	Note func(lexer, err any)
)

// Excerpt returns the start of text, for an error.
func Excerpt(text []byte) string {
	const longest, ellipsis = 13, "..."
	if len(text) > longest {
		return string(text[:longest-len(ellipsis)]) + ellipsis
	}
	return string(text)
}
