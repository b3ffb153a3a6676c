package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const modulePath = "github.com/kiln/kiln"

// unoptimised is for the GOFLAGS of a script that builds the command from a copy of its source. The build
// cache goes by folder and so cannot serve that, except with the standard library, which keeps its flags.
const unoptimised = `'-gcflags=github.com/...=-N -l -dwarf=false' '-gcflags=golang.org/...=-N -l -dwarf=false'`

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"kiln": main})
}

// TestScripts runs testdata/script. Each script starts in a module, example.com/m, that
// requires this checkout. They share the build cache, and cannot reach the network.
func TestScripts(t *testing.T) {
	host := readHostEnv(t)
	testscript.Run(t, testscript.Params{
		Dir:                filepath.Join("testdata", "script"),
		RequireUniqueNames: true,
		Setup:              host.setup,
		Condition: func(cond string) (bool, error) {
			if cond != "cgo" {
				return false, fmt.Errorf("unknown condition %q", cond)
			}
			return host.CGO_ENABLED == "1", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"copykiln": copyKiln,
			"crlf":     toCRLF,
			"outputs":  wantOutputs,
			"replace":  replaceText,
			"status":   wantStatus,
			"samefile": sameFile,
		},
	})
}

// hostEnv is what the scripts take from the go command that runs the tests.
type hostEnv struct {
	GOCACHE, GOMOD, GOMODCACHE, CGO_ENABLED string
}

func readHostEnv(t *testing.T) (host hostEnv) {
	out, err := exec.Command("go", "env", "-json").Output()
	if err == nil {
		err = json.Unmarshal(out, &host)
	}
	if err != nil {
		t.Fatalf("go env: %v", err)
	}
	return host
}

func (h hostEnv) setup(env *testscript.Env) error {
	checkout := filepath.Dir(h.GOMOD)
	downloads := filepath.ToSlash(filepath.Join(h.GOMODCACHE, "cache", "download"))
	env.Vars = append(env.Vars,
		"KILN="+checkout,
		"CACHEPROXY=file:///"+strings.TrimPrefix(downloads, "/"),
		"GOCACHE="+h.GOCACHE,
		"GOMODCACHE="+h.GOMODCACHE,
		"CGO_ENABLED="+h.CGO_ENABLED,
		"GOFLAGS=-buildvcs=false "+os.Getenv("GOFLAGS"), // so that they find what this test's build has cached
		"UNOPTIMISED="+unoptimised,
		"GOGC="+cmp.Or(os.Getenv("GOGC"), "400"), // at the default, the compiler spends a fifth of its time collecting
		"GOPROXY=off",
		"GOSUMDB=off",
		"GOTOOLCHAIN=local",
	)
	goMod, errMod := os.ReadFile(h.GOMOD)
	goSum, errSum := os.ReadFile(filepath.Join(checkout, "go.sum"))
	// Kiln's own requirements are all that a module which uses it can need.
	goMod = bytes.Replace(goMod, []byte("module "+modulePath), []byte("module example.com/m"), 1)
	goMod = fmt.Appendf(goMod, "\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", modulePath, checkout)
	return errors.Join(errMod, errSum,
		os.WriteFile(filepath.Join(env.WorkDir, "go.mod"), goMod, 0o666),
		os.WriteFile(filepath.Join(env.WorkDir, "go.sum"), goSum, 0o666))
}

// status n command [args...] runs a command that must exit with the failing status n.
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || fmt.Sprint(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// outputs dir [names...] lists all the output files that dir must hold.
func wantOutputs(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	var got []string
	for _, entry := range entries {
		if strings.Contains(entry.Name(), "_kiln") || strings.HasPrefix(entry.Name(), ".kiln") {
			got = append(got, entry.Name())
		}
	}
	if want := slices.Sorted(slices.Values(args[1:])); !slices.Equal(got, want) {
		ts.Fatalf("%s holds %q, want %q", args[0], got, want)
	}
}

// replace file old new edits a file, which must hold the old text. In both texts, \n is a line end.
func replaceText(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	before, after := strings.ReplaceAll(args[1], `\n`, "\n"), strings.ReplaceAll(args[2], `\n`, "\n")
	if !strings.Contains(text, before) {
		ts.Fatalf("%s does not hold %q", args[0], before)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, before, after, 1)), 0o666))
}

// crlf [-bom] file saves a file as a Windows editor might.
func toCRLF(ts *testscript.TestScript, _ bool, args []string) {
	file := args[len(args)-1]
	text := strings.ReplaceAll(ts.ReadFile(file), "\n", "\r\n")
	if args[0] == "-bom" {
		text = "\ufeff" + text
	}
	ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o666))
}

// samefile file command [args...] runs a command that must leave a file untouched.
func sameFile(ts *testscript.TestScript, _ bool, args []string) {
	before, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Check(ts.Exec(args[1], args[2:]...))
	after, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	if !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
		ts.Fatalf("%s was written", args[0])
	}
}

// copykiln dir copies the source of this module, as it stands in the work tree.
func copyKiln(ts *testscript.TestScript, _ bool, args []string) {
	checkout := os.DirFS(ts.Getenv("KILN"))
	ts.Check(fs.WalkDir(checkout, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(ts.MkAbs(args[0]), path)
		if entry.IsDir() {
			_, noModule := fs.Stat(checkout, path+"/go.mod")
			if path != "." && (noModule == nil || entry.Name() == "testdata" || entry.Name()[0] == '.') {
				return fs.SkipDir
			}
			return os.MkdirAll(target, 0o777)
		}
		if !slices.Contains([]string{".go", ".s", ".h", ".mod", ".sum", ".txt", ".html", ".tmpl"}, filepath.Ext(path)) {
			return nil
		}
		content, err := fs.ReadFile(checkout, path)
		if err != nil {
			return err
		}
		return os.WriteFile(target, content, 0o666)
	}))
}
