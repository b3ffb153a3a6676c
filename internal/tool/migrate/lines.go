package migrate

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

// A call is a go:generate line that runs one of the tools.
type call struct {
	tool *tool
	args []string
	file *source.File
	at   token.Position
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

// rewriteLines returns content with its go:generate lines running Kiln, and the calls that they make.
// It leaves the lines of some tools alone. Like go generate, it goes by lines and not by syntax.
func rewriteLines(file *source.File, content []byte, except ...*tool) (rewritten []byte, calls []call) {
	aliases := map[string]call{}
	at := token.Position{Filename: file.Path, Column: 1}
	for line := range bytes.Lines(content) {
		at.Line++
		var words []lineWord
		if directive.Match(line) {
			words = splitLine(line)[1:]
		}
		var alias string
		if len(words) > 2 && words[0].text == "-command" {
			alias, words = words[1].text, words[2:]
		}
		if installsTool(words) {
			continue
		}
		c, n := findCall(words, aliases)
		if c.tool != nil && !slices.Contains(except, c.tool) && !c.isForFork() {
			if n > 0 {
				line = slices.Concat(line[:words[0].start], []byte("go tool kiln "+c.tool.name), line[words[n-1].end:])
			}
			c.file, c.at = file, at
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
func findCall(words []lineWord, aliases map[string]call) (c call, replace int) {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	if len(texts) == 0 {
		return call{}, 0
	}
	if alias, ok := aliases[texts[0]]; ok {
		return call{tool: alias.tool, args: slices.Concat(alias.args, texts[1:]), isKilns: alias.isKilns}, 0
	}
	candidates := texts[:1]
	if len(texts) > 2 && texts[0] == "go" && (texts[1] == "run" || texts[1] == "tool") {
		candidates = texts
	}
	for i, word := range candidates {
		for _, t := range tools {
			byName := i == 0 || texts[1] == "tool" && (i == 2 || strings.HasPrefix(texts[i-1], "-modfile"))
			switch {
			case recipe.ProgramName(word) == "kiln" && i+1 < len(texts) && texts[i+1] == t.name:
				return call{tool: t, args: texts[i+2:], isKilns: true}, 0
			case byName && recipe.ProgramName(word) == t.name, i > 1 && t.isProgram(word):
				return call{tool: t, args: texts[i+1:]}, i + 1
			}
		}
	}
	return call{}, 0
}

// isProgram reports whether an argument of the go command is the tool's program.
func (t *tool) isProgram(word string) bool {
	word, _, _ = strings.Cut(word, "@")
	word = strings.TrimSuffix(word, "/")
	return strings.HasSuffix(word, t.program) || strings.HasSuffix(word, t.program+"/main.go") || word == t.library+"/..."
}

// installsTool reports whether a command does nothing but fetch the tools.
func installsTool(words []lineWord) bool {
	if len(words) < 3 || words[0].text != "go" || words[1].text != "install" && words[1].text != "get" {
		return false
	}
	isTool := func(w lineWord) bool { return easyjson.isProgram(w.text) || codecgen.isProgram(w.text) }
	isOther := func(w lineWord) bool { return !isTool(w) && !strings.HasPrefix(w.text, "-") }
	return slices.ContainsFunc(words[2:], isTool) && !slices.ContainsFunc(words[2:], isOther)
}
