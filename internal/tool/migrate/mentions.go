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

	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/module"
)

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
	return r.Module.Walk(func(path string, entry fs.DirEntry) error {
		name := entry.Name()
		switch {
		case entry.IsDir():
			r.reportNestedModule(path)
			return nil
		case r.Outputs[path] != nil || name == "go.mod" || slices.Contains(dataAndProse, filepath.Ext(name)):
			return nil
		case strings.HasPrefix(name, ".git") && strings.HasSuffix(name, "ignore"), strings.HasSuffix(name, ".go") && !r.Module.Migrates(filepath.Dir(path)):
			return nil
		}
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > module.LargeFile {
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
		switch isDirective, rewritten := legacy.RunsTool(line); {
		case rewritten || !bytes.Contains(line, []byte("easyjson")) && !bytes.Contains(line, []byte("codec")):
			continue
		case isDirective: // which is no comment, and may run a tool through a shell
		case bytes.HasPrefix(code, []byte("#")) || bytes.HasPrefix(code, []byte("//")):
			continue
		case strings.HasSuffix(path, ".go"):
			pattern = codeMention
		}
		if match := pattern.FindSubmatchIndex(line); match != nil && !kilnMention.Match(line) {
			t := legacy.EasyJSON
			if bytes.Contains(line[match[0]:match[1]], []byte("codec")) {
				t = legacy.Codecgen
			}
			at.Column = match[0] + 1
			r.Log.Warnf(at, "this may still use %s; by hand, make it run `go tool kiln %[1]s` or import %s", t.Name, t.Compat)
		}
	}
}

func (r *run) reportNestedModule(dir string) {
	path := filepath.Join(dir, "go.mod")
	content, _ := os.ReadFile(path) // most folders have none
	for line := range bytes.Lines(content) {
		for _, t := range legacy.Tools {
			if dir != r.Module.Root && bytes.Contains(line, []byte(t.Library+" ")) && !bytes.Contains(line, []byte("// indirect")) {
				r.Log.Warnf(report.Top(path), "this module uses %s too; run kiln migrate in its folder", t.Library)
			}
		}
	}
}
