package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var fence = regexp.MustCompile("(?ms)^```(go|sh)\n(.*?)^```$")

// A reader follows a page in a new module.
type reader struct {
	*testing.T
	dir, checkout string
	output        strings.Builder
}

// newReader has followed the README's steps for installing.
func newReader(t *testing.T) *reader {
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("this builds programs, and needs a shell")
	}
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	r := &reader{T: t, dir: t.TempDir(), checkout: checkout}
	r.run("go mod init example.com/shop")
	_, installing, _ := strings.Cut(read(t, "README.md"), "## Install it")
	r.follow(installing)
	return r
}

func read(t *testing.T, page string) string {
	content, err := os.ReadFile(filepath.Join("../..", page))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// follow saves each Go block under the name in its first line, or else as main.go, and runs each block of commands.
func (r *reader) follow(page string) {
	for _, block := range fence.FindAllStringSubmatch(page, -1) {
		language, text := block[1], block[2]
		if language == "sh" {
			r.run(strings.ReplaceAll(text, "=../kiln ", "='"+r.checkout+"' "))
			continue
		}
		name := "main.go"
		if first, rest, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, ".go") {
			name, text = strings.TrimPrefix(first, "// "), rest
		}
		if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o666); err != nil {
			r.Fatal(err)
		}
	}
}

func (r *reader) run(commands string) {
	cmd := exec.Command("sh", "-e", "-c", commands)
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), "GOWORK=off", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%s%v\n%s", commands, err, out)
	}
	r.output.Write(out)
}

func (r *reader) expect(texts ...string) {
	for _, text := range texts {
		if !strings.Contains(r.output.String(), text) {
			r.Errorf("%q is not in the output:\n%s", text, &r.output)
		}
	}
}

func TestREADME(t *testing.T) {
	r := newReader(t)
	firstScreen, _, _ := strings.Cut(read(t, "README.md"), "## Install it")
	r.follow(firstScreen)
	r.run("ls")
	r.expect(`{"id":7} <nil>`, "main_kiln.go")
}

func TestGettingStarted(t *testing.T) {
	r := newReader(t)
	before, after, _ := strings.Cut(read(t, "docs/getting-started.md"), "## Check it in CI")
	r.follow(before)
	r.run("git init -q && git add . && git commit -q -m first") // as the page says to
	r.follow(after)
	r.run("cat order.ts orders.go")
	r.expect("encoding/json", "Verdict", "BenchmarkPlace", "types compared: 1", "export interface Order {", "kiln/json")
}
