package easyjson

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const kilnPath = "github.com/kiln/kiln"

// TestScripts runs testdata/script, with kiln and the real easyjson and codecgen on the path.
func TestScripts(t *testing.T) {
	bin := t.TempDir()
	goCommand(t, "build", "-o", bin, "tool")
	var host map[string]string
	if err := json.Unmarshal(goCommand(t, "env", "-json", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOMOD", "GOFLAGS"), &host); err != nil {
		t.Fatal(err)
	}
	here := filepath.Dir(host["GOMOD"])
	testscript.Run(t, testscript.Params{
		Dir:                filepath.Join("testdata", "script"),
		RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Vars = append(env.Vars,
				"HERE="+here, "GOCACHE="+host["GOCACHE"], "GOMODCACHE="+host["GOMODCACHE"], "GOPROXY="+host["GOPROXY"],
				"GOGC="+os.Getenv("GOGC"), "GOFLAGS=-buildvcs=false "+host["GOFLAGS"], "GOSUMDB=off", "GOTOOLCHAIN=local")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"module": startModule, "copydir": copyDir, "replace": replaceText, "snapshot": snapshot,
		},
	})
}

func goCommand(t *testing.T, args ...string) []byte {
	cmd := exec.Command("go", args...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v", args[0], err)
	}
	return out
}

// module dir path [lines...] starts a module with the requirements of this one, and further lines in its go.mod.
func startModule(ts *testscript.TestScript, _ bool, args []string) {
	dir, here := ts.MkAbs(args[0]), ts.Getenv("HERE")
	checkout, err := filepath.Rel(dir, filepath.Join(here, "..", ".."))
	ts.Check(err)
	goMod := regexp.MustCompile(`(?m)^(module|replace) .*$|(?s:^tool \(.*?\))`).ReplaceAllString(ts.ReadFile(filepath.Join(here, "go.mod")), "")
	goMod = fmt.Sprintf("module %s\n%s\nreplace %s => %s\n%s\n", args[1], goMod, kilnPath, filepath.ToSlash(checkout), strings.Join(args[2:], "\n"))
	ts.Check(errors.Join(
		os.MkdirAll(dir, 0o777),
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o666),
		os.WriteFile(filepath.Join(dir, "go.sum"), []byte(ts.ReadFile(filepath.Join(here, "go.sum"))), 0o666)))
}

// copydir from to [old new] copies a folder, and replaces a text in all of its files.
func copyDir(ts *testscript.TestScript, _ bool, args []string) {
	to := ts.MkAbs(args[1])
	ts.Check(os.CopyFS(to, os.DirFS(ts.MkAbs(args[0]))))
	eachFile(ts, to, func(path, content string) {
		ts.Check(os.WriteFile(path, []byte(strings.NewReplacer(args[2:]...).Replace(content)), 0o666))
	})
}

// replace file old new changes a text, which must be there, wherever it is. In both texts, \n and \r are line ends.
func replaceText(ts *testscript.TestScript, _ bool, args []string) {
	lineEnds := strings.NewReplacer(`\n`, "\n", `\r`, "\r")
	text, before := ts.ReadFile(args[0]), lineEnds.Replace(args[1])
	if !strings.Contains(text, before) {
		ts.Fatalf("%s does not hold %q", args[0], before)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, before, lineEnds.Replace(args[2]))), 0o666))
}

// snapshot file lists all that is below the current folder, with hashes.
func snapshot(ts *testscript.TestScript, _ bool, args []string) {
	var list []byte
	eachFile(ts, ts.MkAbs("."), func(path, content string) {
		list = fmt.Appendf(list, "%x %s\n", sha256.Sum256([]byte(content)), strings.TrimPrefix(path, ts.MkAbs(".")))
	})
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), list, 0o666))
}

func eachFile(ts *testscript.TestScript, dir string, visit func(path, content string)) {
	ts.Check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			visit(path, ts.ReadFile(path))
		}
		return err
	}))
}
