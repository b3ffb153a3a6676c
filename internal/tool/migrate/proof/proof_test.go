package proof

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/tool/migrate/probe"
)

type record struct {
	Text   string
	List   []int
	Counts map[string]int
	Next   *record
}

// changes are what the new side does to each subject's record before it writes that.
var changes = map[string]func(*record){
	"same": func(*record) {},
	"cuts": func(r *record) { r.Text = r.Text[:min(len(r.Text), 65535)] },
	"empty": func(r *record) {
		if len(r.List) == 0 {
			r.List = nil
		}
	},
	"pair": func(r *record) {
		if r.Text != "" && r.Next != nil {
			r.Next = nil
		}
	},
	"panics": func(r *record) {
		if r.Text == "\b\f" {
			panic("form feed")
		}
	},
	"hangs": func(r *record) {
		if r.Text == "a" {
			time.Sleep(time.Hour)
		}
	},
	"crashes": func(r *record) {
		if r.Text == "a" {
			go panic("elsewhere")
			time.Sleep(time.Hour)
		}
	},
	"reorders": func(*record) {},
	"sorted":   func(*record) {},
}

const probeVariable = "KILN_TEST_PROBE"

// TestMain makes the test binary a probe too. Its name says which side it is.
func TestMain(m *testing.M) {
	if os.Getenv(probeVariable) == "" {
		m.Run()
		return
	}
	isNew := filepath.Base(os.Args[0]) == "new.exe"
	for name, change := range changes {
		write := func(pointer any) ([]byte, error) {
			if isNew {
				change(pointer.(*record))
			}
			text, err := json.Marshal(pointer)
			if isNew && (name == "reorders" || name == "sorted") {
				text = []byte(strings.Replace(string(text), `{"":0,"R\u0026D \u003cb\u003e":0,"a":0}`, `{"a":0,"":0,"R\u0026D \u003cb\u003e":0}`, 1))
			}
			return text, err
		}
		probe.Register(name, (*record)(nil), func() []probe.Way {
			return []probe.Way{{Name: "JSON", JSON: true, Sorted: name == "sorted", Write: write, Read: json.Unmarshal}}
		})
	}
	probe.Main()
}

func TestRun(t *testing.T) {
	if err := exec.Command(os.Args[0], "-test.list=^$").Run(); err != nil {
		t.Skipf("the test binary cannot run itself, as under an emulator: %v", err)
	}
	t.Setenv(probeVariable, "1")
	self, err := os.Executable()
	after := filepath.Join(t.TempDir(), "new.exe")
	if err == nil {
		program, errRead := os.ReadFile(self)
		err = errors.Join(errRead, os.WriteFile(after, program, 0o777))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		subject string
		kind    Kind
		want    string // empty for no finding
	}{
		{"same", 0, ""},
		{"reorders", 0, ""},
		{"sorted", Differs, "^with Counts = a map with several keys,"},
		{"cuts", Differs, "^with Text = 65536 letters,"},
		{"empty", Differs, `^with List = an empty slice, .*"List":\[\].*"List":null`},
		{"pair", Differs, `^with Text = "a" and Next\S* = [^=]*, through`},
		{"panics", Differs, `^with Text = "\\b\\f", .* the new code gives panic: form feed$`},
		{"hangs", Unproved, `code hangs for more than 2s`}, // on a slow machine either side may seem to
		{"crashes", Unproved, `^with Text = "a", the new code ends the process \(panic: elsewhere\)$`},
	} {
		p := Proof{Old: self, New: after, Subjects: []string{c.subject}, Timeout: time.Minute}
		if c.subject == "hangs" {
			p.Timeout = 2 * time.Second
		}
		findings := p.Run(t.Context())
		matches := func(f Finding) bool { return f.Kind == c.kind && regexp.MustCompile(c.want).MatchString(f.Text) }
		if c.want == "" && len(findings) > 0 || c.want != "" && (len(findings) != 1 || !matches(findings[0])) {
			t.Errorf("%s: got %v, want %q", c.subject, findings, c.want)
		}
	}
}
