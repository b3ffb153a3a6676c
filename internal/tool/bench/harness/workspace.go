package harness

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gotool"
)

// kilnGoVersion is that of Kiln's go.mod.
const kilnGoVersion = "1.26.0"

// A workspace is a go.work file. A go.mod file has the first three fields too.
type workspace struct {
	Go, Toolchain string
	Godebug       []struct{ Key, Value string }
	Use           []use
	Replace       []replacement
}

type use struct{ DiskPath string }

type replacement struct{ Old, New module }

type module struct{ Path, Version string }

// enterWorkspace has the go command see the user's modules with the door beside them, until leave is called.
func enterWorkspace(ctx context.Context, scratch string, peers []Peer) (leave func(), err error) {
	var env struct{ GOMOD, GOWORK, GOFLAGS string }
	if err := gotool.Ask(ctx, &env, "env", "-json", "GOMOD", "GOWORK", "GOFLAGS"); err != nil {
		return nil, err
	}
	work := filepath.Join(scratch, "go.work")
	var w workspace
	switch {
	case env.GOWORK != "" && env.GOWORK != "off":
		err = errors.Join(w.readWork(ctx, env.GOWORK), copyIfPresent(env.GOWORK+".sum", work+".sum"))
	case env.GOMOD != "" && env.GOMOD != os.DevNull:
		err = gotool.Ask(ctx, &w, "mod", "edit", "-json")
		w.Use, w.Replace = []use{{filepath.Dir(env.GOMOD)}}, nil // a module's replacements hold where they stand
	default:
		err = errors.New("the current directory is in no Go module; run kiln bench in the module that declares the type")
	}
	if err != nil {
		return nil, err
	}

	d := door{dir: filepath.Join(scratch, "door"), peers: peers}
	if !w.hasKiln(ctx) {
		if err := w.lendKiln(&d); err != nil {
			return nil, err
		}
	}
	w.Use = append(w.Use, use{d.dir})
	if err := errors.Join(d.write(), os.WriteFile(work, w.text(), 0o600)); err != nil {
		return nil, err
	}
	return gotool.SetEnv("GOWORK="+work, "GOFLAGS="+env.GOFLAGS+" -mod=readonly", "GOTMPDIR="+scratch), nil
}

// readWork reads the user's own workspace, with paths that hold wherever it is written.
func (w *workspace) readWork(ctx context.Context, path string) error {
	if err := gotool.Ask(ctx, w, "work", "edit", "-json"); err != nil {
		return err
	}
	anchor := func(dir *string) {
		if !filepath.IsAbs(*dir) {
			*dir = filepath.Join(filepath.Dir(path), *dir)
		}
	}
	for i := range w.Use {
		anchor(&w.Use[i].DiskPath)
	}
	for i := range w.Replace {
		if target := &w.Replace[i].New; target.Version == "" {
			anchor(&target.Path)
		}
	}
	return nil
}

// hasKiln reports whether one of the modules is Kiln or requires it.
func (w *workspace) hasKiln(ctx context.Context) bool {
	for _, u := range w.Use {
		var mod struct {
			Module  module
			Require []module
		}
		_ = gotool.Ask(ctx, &mod, "mod", "edit", "-json", filepath.Join(u.DiskPath, "go.mod")) // loading will report a faulty one
		for _, m := range append(mod.Require, mod.Module) {
			if m.Path == schema.Module {
				return true
			}
		}
	}
	return false
}

// lendKiln serves those who are trying Kiln out: the door requires the Kiln that this tool was built from.
func (w *workspace) lendKiln(d *door) error {
	_, file, _, _ := runtime.Caller(0)
	source := filepath.Join(file, "..", "..", "..", "..", "..")
	if _, err := os.Stat(filepath.Join(source, "go.mod")); err == nil && filepath.IsAbs(source) {
		d.kilnVersion, d.kilnSums = "v0.0.0", filepath.Join(source, "go.sum")
		w.Replace = append(w.Replace, replacement{module{schema.Module, d.kilnVersion}, module{Path: source}})
		return nil
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == schema.Module && info.Main.Sum != "" {
		d.kilnVersion = info.Main.Version
		return nil
	}
	return fmt.Errorf("the module does not require Kiln, and this tool's source is not at hand; run:\n\tgo get -tool %s/cmd/kiln", schema.Module)
}

func (w *workspace) text() []byte {
	goVersion := w.Go
	if version.Compare("go"+goVersion, "go"+kilnGoVersion) < 0 {
		goVersion = kilnGoVersion
	}
	text := fmt.Appendf(nil, "go %s\n", goVersion)
	if version.Compare(w.Toolchain, "go"+goVersion) > 0 {
		text = fmt.Appendf(text, "toolchain %s\n", w.Toolchain)
	}
	for _, setting := range w.Godebug {
		text = fmt.Appendf(text, "godebug %s=%s\n", setting.Key, setting.Value)
	}
	for _, u := range w.Use {
		text = fmt.Appendf(text, "use %q\n", u.DiskPath)
	}
	for _, r := range w.Replace {
		text = fmt.Appendf(text, "replace %v => %v\n", r.Old, r.New)
	}
	return text
}

func (m module) String() string { return strings.TrimSpace(fmt.Sprintf("%q %s", m.Path, m.Version)) }

func copyIfPresent(from, to string) error {
	content, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}

const doorPath = schema.Module + "/benchdoor"

// A Peer is another library to compare with.
type Peer struct {
	Name   string // as -peers takes it; its source is door/<name>.go.txt
	module module
}

// Peers lists them all, in the versions to use unless the user's module requires later ones.
var Peers = []Peer{
	{"goccy", module{"github.com/goccy/go-json", "v0.12.0"}},
	{"sonic", module{"github.com/bytedance/sonic", "v1.15.5"}},
	{"jsoniter", module{"github.com/json-iterator/go", "v1.1.12"}},
	{"go-codec", module{"github.com/ugorji/go/codec", "v1.3.2"}},
	{"fxamacker", module{"github.com/fxamacker/cbor/v2", "v2.10.0"}},
	{"vmihailenco", module{"github.com/vmihailenco/msgpack/v5", "v5.4.1"}},
}

// versions returns those of Kiln and the peers that the build has used. A folder has none.
func versions(ctx context.Context, peers []Peer) (map[string]string, error) {
	args := []string{"list", "-m", "-e", "-f={{.Path}} {{(or .Replace .).Version}}", schema.Module}
	for _, p := range peers {
		args = append(args, p.module.Path)
	}
	out, err := gotool.Run(ctx, args...)
	found := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, version, _ := strings.Cut(strings.TrimSpace(line), " ")
		found[path] = version
	}
	return found, err
}

// doorSource is not named *.go, so that no peer enters this module's graph.
//
//go:embed door/*.go.txt
var doorSource embed.FS

// A door is the module through which the user's package reaches package trial and the peers.
type door struct {
	dir   string
	peers []Peer
	// These are set if no other module of the workspace requires Kiln.
	kilnVersion string
	kilnSums    string // the path of a go.sum file
}

func (d door) write() error {
	if err := os.Mkdir(d.dir, 0o700); err != nil {
		return err
	}
	goMod := fmt.Appendf(nil, "module %s\ngo %s\n", doorPath, kilnGoVersion)
	if d.kilnVersion != "" {
		goMod = fmt.Appendf(goMod, "require %v\n", module{schema.Module, d.kilnVersion})
	}
	errs := []error{d.copySource("door")}
	for _, p := range d.peers {
		goMod = fmt.Appendf(goMod, "require %v\n", p.module)
		errs = append(errs, d.copySource(p.Name))
	}
	if d.kilnSums != "" {
		errs = append(errs, copyIfPresent(d.kilnSums, filepath.Join(d.dir, "go.sum")))
	}
	return errors.Join(append(errs, os.WriteFile(filepath.Join(d.dir, "go.mod"), goMod, 0o600))...)
}

func (d door) copySource(name string) error {
	source, err := doorSource.ReadFile("door/" + name + ".go.txt")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(d.dir, name+".go"), source, 0o600)
}
