package migrate

import (
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/tool/migrate/survey"
)

func newRun() *run { return &run{Survey: survey.New(nil, new(survey.Log))} }

func TestImports(t *testing.T) {
	const before = `package p

import . "github.com/ugorji/go/codec"

import (
	w ` + "`github.com/mailru/easyjson/jwriter`" + ` // writes
	"github.com/pkg/errors"

	"github.com/mailru/easyjson-extras"
	"github.com/mailru/easyjson/parser"
)

const   path = "github.com/mailru/easyjson"
`
	const after = `package p

import . "github.com/kiln/kiln/compat/codec"

import (
	"github.com/pkg/errors"
	w "github.com/kiln/kiln/compat/easyjson/jwriter" // writes

	"github.com/mailru/easyjson-extras"
	"github.com/mailru/easyjson/parser"
)

const   path = "github.com/mailru/easyjson"
`
	for name, save := range map[string]func(string) string{
		"plain":   func(s string) string { return s },
		"Windows": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		r, content := newRun(), []byte(save(before))
		if got := string(r.rewriteImports(r.Parser.Parse("x.go", content), content)); got != save(after) {
			t.Errorf("%s: got\n%s", name, got)
		}
		if m := r.Log.Messages(); len(m) != 1 || m[0].Pos.Line != 10 || !strings.Contains(m[0].Text, "parser has no counterpart") {
			t.Errorf("%s: messages %v", name, m)
		}
	}
}

func TestMentions(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          int
	}{
		{"Makefile", "\t$(BIN)/easyjson -all a.go\r\n\tcodecgen\n", 2},
		{"Makefile", "# easyjson\na_easyjson.go:\n\tgo tool kiln easyjson a.go\n\tgo test -tags easyjson_nounsafe", 0},
		{"gen.ps1", "\xff\xfe" + strings.Join(strings.Split("easyjson.exe a.go\r\n", ""), "\x00"), 1},
		{"tool", "\x7fELF\x00 easyjson ", 0},
		{"a.go", "//go:generate sh -c \"easyjson a.go\"\n//go:generate go tool kiln easyjson\n// easyjson is fast\n", 1},
		{"a.go", "exec.Command(\"codecgen\")\nb.Run(\"easyjson\")\nconst p = \"github.com/mailru/easyjson/jlexer\"\neasyjson.Marshal(v)", 2},
	} {
		r := newRun()
		r.reportMentionsIn(c.name, []byte(c.content))
		if len(r.Log.Messages()) != c.want {
			t.Errorf("%q: got %v, want %d messages", c.content, r.Log.Messages(), c.want)
		}
	}
}
