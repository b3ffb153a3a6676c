package legacy

import (
	"bytes"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A GenerateLine is a go:generate line that runs one of the tools.
type GenerateLine struct {
	Tool *Tool
	Args []string
	File *source.File
	Pos  token.Position
	// isKilns says that the line has been migrated already.
	isKilns bool
}

// A lineWord is one word of a go:generate line.
type lineWord struct {
	text       string // unquoted
	start, end int
}

var (
	directive = regexp.MustCompile(`^//go:generate[ \t]`)
	wordShape = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
)

func splitLine(line []byte) []lineWord {
	var words []lineWord
	for _, span := range wordShape.FindAllIndex(line, -1) {
		text := string(line[span[0]:span[1]])
		if unquoted, err := strconv.Unquote(text); err == nil && text[0] == '"' {
			text = unquoted
		}
		words = append(words, lineWord{text, span[0], span[1]})
	}
	return words
}

// RewriteLines returns content with its go:generate lines running Kiln, and the calls that they make.
// It leaves the lines of some tools alone. Like go generate, it goes by lines and not by syntax.
func RewriteLines(file *source.File, content []byte, except ...*Tool) (rewritten []byte, calls []GenerateLine) {
	aliases := map[string]GenerateLine{}
	at := token.Position{Filename: file.Path, Column: 1}
	for line := range bytes.Lines(content) {
		at.Line++
		var words []lineWord
		if directive.Match(line) {
			words = splitLine(line)[1:]
		}
		var alias string
		if len(words) > 2 && words[0].text == "-command" {
			alias = words[1].text
			words = words[2:]
		}
		if installsTool(words) {
			continue
		}
		c, n := findCall(words, aliases)
		if c.Tool != nil && !slices.Contains(except, c.Tool) && !c.isForFork() {
			if n > 0 {
				line = slices.Concat(line[:words[0].start], []byte("go tool kiln "+c.Tool.Name), line[words[n-1].end:])
			}
			c.File, c.Pos = file, at
			if alias != "" {
				aliases[alias] = c
			} else {
				calls = append(calls, c)
			}
		}
		rewritten = append(rewritten, line...)
	}
	return rewritten, calls
}

// findCall returns the call that a command makes, if any, and how many of its words name a program to replace.
func findCall(words []lineWord, aliases map[string]GenerateLine) (c GenerateLine, replace int) {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	if len(texts) == 0 {
		return GenerateLine{}, 0
	}
	if alias, ok := aliases[texts[0]]; ok {
		return GenerateLine{Tool: alias.Tool, Args: slices.Concat(alias.Args, texts[1:]), isKilns: alias.isKilns}, 0
	}
	candidates := texts[:1]
	if len(texts) > 2 && texts[0] == "go" && (texts[1] == "run" || texts[1] == "tool") {
		candidates = texts
	}
	for i, word := range candidates {
		for _, t := range Tools {
			byName := i == 0 || texts[1] == "tool" && (i == 2 || strings.HasPrefix(texts[i-1], "-modfile"))
			switch {
			case recipe.ProgramName(word) == "kiln" && i+1 < len(texts) && texts[i+1] == t.Name:
				return GenerateLine{Tool: t, Args: texts[i+2:], isKilns: true}, 0
			case byName && recipe.ProgramName(word) == t.Name, i > 1 && t.isProgram(word):
				return GenerateLine{Tool: t, Args: texts[i+1:]}, i + 1
			}
		}
	}
	return GenerateLine{}, 0
}

// isProgram reports whether an argument of the go command is the tool's program.
func (t *Tool) isProgram(word string) bool {
	word, _, _ = strings.Cut(word, "@")
	word = strings.TrimSuffix(word, "/")
	return strings.HasSuffix(word, t.Program) || strings.HasSuffix(word, t.Program+"/main.go") || word == t.Library+"/..."
}

// installsTool reports whether a command does nothing but fetch the tools.
func installsTool(words []lineWord) bool {
	if len(words) < 3 || words[0].text != "go" || words[1].text != "install" && words[1].text != "get" {
		return false
	}
	isTool := func(w lineWord) bool { return EasyJSON.isProgram(w.text) || Codecgen.isProgram(w.text) }
	isOther := func(w lineWord) bool { return !isTool(w) && !strings.HasPrefix(w.text, "-") }
	return slices.ContainsFunc(words[2:], isTool) && !slices.ContainsFunc(words[2:], isOther)
}

// isForFork reports whether a call of codecgen names another library with -c.
func (c GenerateLine) isForFork() bool {
	for i, arg := range c.Args {
		name, library, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !joined && i+1 < len(c.Args) {
			library = c.Args[i+1]
		}
		if c.Tool == Codecgen && strings.HasPrefix(arg, "-") && name == "c" {
			return library != Codecgen.Library && library != Codecgen.Compat
		}
	}
	return false
}

// RunsTool reports whether a line is a go:generate line, and if so whether it runs one of the tools or Kiln's stand-in.
func RunsTool(line []byte) (isDirective, runs bool) {
	if !directive.Match(line) {
		return false, false
	}
	c, _ := findCall(splitLine(line)[1:], nil)
	return true, c.Tool != nil
}
