package migrate

import (
	"bytes"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// largeFile is a size above that of any script, and of what is worth copying.
const largeFile = 1 << 20

var (
	// commandMention matches a tool's name as a word of its own, and so not in x_easyjson.go.
	commandMention = regexp.MustCompile(`(?:^|[^\w.-])(easyjson|codecgen)(?:$|[^\w.-]|\.exe)`)
	// codeMention matches a string by which Go code might run a tool, or write an import of its library.
	codeMention = regexp.MustCompile(`Command(?:Context)?\(.*"(easyjson|codecgen)"|["` + "`" + `]github\.com/(?:mailru/(easyjson)|ugorji/go/(codec))`)
	kilnMention = regexp.MustCompile(`(?i)kiln\S* +(easyjson|codecgen)|kiln/compat/\S*`)

	dataAndProse = []string{".md", ".txt", ".rst", ".adoc", ".html", ".sum", ".lock", ".csv", ".svg", ".out", ".log", ".golden"}
)

// reportMentions points out what still uses the tools, and only a person can change.
func (r *run) reportMentions() error {
	return r.module.walk(func(path string, entry fs.DirEntry) error {
		name := entry.Name()
		switch {
		case entry.IsDir():
			r.reportNestedModule(path)
			return nil
		case r.outputs[path] != nil || name == "go.mod" || slices.Contains(dataAndProse, filepath.Ext(name)):
			return nil
		case strings.HasPrefix(name, ".git") && strings.HasSuffix(name, "ignore"), strings.HasSuffix(name, ".go") && !r.migrates(filepath.Dir(path)):
			return nil
		}
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > largeFile {
			return nil
		}
		content, err := os.ReadFile(path)
		if c := r.changes[path]; c != nil {
			content = c.New
		}
		if err == nil {
			r.reportMentionsIn(path, content)
		}
		return nil
	})
}

func (r *run) reportMentionsIn(path string, content []byte) {
	if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
		content = bytes.ReplaceAll(content[2:], []byte{0}, nil) // UTF-16, as PowerShell saves scripts
	}
	if bytes.IndexByte(content, 0) >= 0 {
		return
	}
	at := token.Position{Filename: path}
	for line := range bytes.Lines(content) {
		at.Line++
		pattern, code := commandMention, bytes.TrimSpace(line)
		switch {
		case !bytes.Contains(line, []byte("easyjson")) && !bytes.Contains(line, []byte("codec")):
			continue
		case directive.Match(line):
			if c, _ := findCall(splitLine(line)[1:], nil); c.tool != nil {
				continue
			}
		case bytes.HasPrefix(code, []byte("#")) || bytes.HasPrefix(code, []byte("//")):
			continue
		case strings.HasSuffix(path, ".go"):
			pattern = codeMention
		}
		if match := pattern.FindSubmatchIndex(line); match != nil && !kilnMention.Match(line) {
			t := easyjson
			if bytes.Contains(line[match[0]:match[1]], []byte("codec")) {
				t = codecgen
			}
			at.Column = match[0] + 1
			r.warnf(at, "this may still use %s; by hand, make it run `go tool kiln %[1]s` or import %s", t.name, t.compat)
		}
	}
}

func (r *run) reportNestedModule(dir string) {
	path := filepath.Join(dir, "go.mod")
	content, _ := os.ReadFile(path) // most folders have none
	for line := range bytes.Lines(content) {
		for _, t := range tools {
			if dir != r.module.root && bytes.Contains(line, []byte(t.library+" ")) && !bytes.Contains(line, []byte("// indirect")) {
				r.warnf(token.Position{Filename: path, Line: 1, Column: 1}, "this module uses %s too; run kiln migrate in its folder", t.library)
			}
		}
	}
}
