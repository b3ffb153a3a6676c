package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kiln/kiln/internal/tool/bench/trial"
)

// TestBench runs testdata/bench, in the setting of TestScripts. The peers take long
// to download and build, so their script runs only if KILN_TEST_PEERS is set.
func TestBench(t *testing.T) {
	host := readHostEnv(t)
	proxy, err := exec.Command("go", "env", "GOPROXY").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                filepath.Join("testdata", "bench"),
		RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOSTPROXY", strings.TrimSpace(string(proxy)))
			return host.setup(env)
		},
		Condition: func(cond string) (bool, error) {
			if cond != "peers" {
				return false, fmt.Errorf("unknown condition %q", cond)
			}
			return os.Getenv("KILN_TEST_PEERS") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":      wantStatus,
			"untouched":   wantUntouched,
			"interruptat": interruptAt,
			"closeat":     closeAt,
		},
	})
}

// untouched command [args...] runs a command that must leave every file as it was, temporary ones too.
func wantUntouched(ts *testscript.TestScript, _ bool, args []string) {
	before := listFiles(ts)
	ts.Check(ts.Exec(args[0], args[1:]...))
	wantFiles(ts, before)
}

// interruptat stage args... sends kiln an interrupt when it reaches a stage. It must say so, and leave every file as it was.
func interruptAt(ts *testscript.TestScript, _ bool, args []string) {
	last := disturbAt(ts, args, func(p *os.Process, _ io.Closer) error { return p.Signal(os.Interrupt) })
	if last != "kiln: interrupted" {
		ts.Fatalf("it ended with %q", last)
	}
}

// closeat stage args... closes kiln's standard error when it reaches a stage. It must leave every file as it was.
func closeAt(ts *testscript.TestScript, _ bool, args []string) {
	disturbAt(ts, args, func(_ *os.Process, stderr io.Closer) error { return stderr.Close() })
}

// disturbAt returns the last line of standard error.
func disturbAt(ts *testscript.TestScript, args []string, disturb func(p *os.Process, stderr io.Closer) error) (last string) {
	before := listFiles(ts)
	cmd := exec.Command("kiln", args[1:]...)
	cmd.Dir = ts.MkAbs(".")
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "GOCACHE", "GOMODCACHE", "GOFLAGS", "GOGC", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN", "CGO_ENABLED"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	stderr, err := cmd.StderrPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if last = lines.Text(); strings.HasPrefix(last, "kiln: "+args[0]) {
			ts.Check(disturb(cmd.Process, stderr))
		}
	}
	if err := cmd.Wait(); err == nil {
		ts.Fatalf("it succeeded, and ended with %q", last)
	}
	wantFiles(ts, before)
	return last
}

func wantFiles(ts *testscript.TestScript, want string) {
	if got := listFiles(ts); got != want {
		ts.Fatalf("the files were:\n%s\nand now are:\n%s", want, got)
	}
}

// listFiles has a line for each folder, and for each file with the time of its last change.
func listFiles(ts *testscript.TestScript) string {
	var list strings.Builder
	ts.Check(fs.WalkDir(os.DirFS(ts.Getenv("WORK")), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && !entry.IsDir() {
			path += " " + info.ModTime().String()
		}
		list.WriteString(path + "\n")
		return err
	}))
	return list.String()
}

func TestProgressRedrawsOneLine(t *testing.T) {
	var out bytes.Buffer
	p := progress{w: &out, redraws: true}
	for _, e := range []trial.Event{{Stage: "a"}, {Stage: "a"}, {Warning: "w\x1b"}, {Stage: "b", Done: 0.25}} {
		p.tell(e)
	}
	p.clear()
	const bar = "kiln: b [#####...............]"
	if want := "kiln: a\r       \r" + "kiln: warning: w\\x1b\n" + bar + "\r" + strings.Repeat(" ", len(bar)) + "\r"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}
