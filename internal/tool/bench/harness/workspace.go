package harness

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/modfile"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gotool"
	"github.com/kiln/kiln/internal/tool/rewrite"
)

const (
	// kilnGoVersion is that of Kiln's go.mod.
	kilnGoVersion = "1.26.0"
	// bridgePath lies below Kiln's path, so that the bridge may import Kiln's internal packages.
	bridgePath = schema.Module + "/benchbridge"
	// bridgeFolder holds the bridge, in the scratch folder.
	bridgeFolder = "bridge"
)

// A Peer is another library to compare with.
type Peer struct {
	Name            string // as -peers takes it; its source is bridge/<name>.go.txt
	module, version string
}

// Peers lists them all, in the versions to use unless the user's module requires later ones.
var Peers = []Peer{
	{"goccy", "github.com/goccy/go-json", "v0.12.0"},
	{"sonic", "github.com/bytedance/sonic", "v1.15.5"},
	{"jsoniter", "github.com/json-iterator/go", "v1.1.12"},
	{"go-codec", "github.com/ugorji/go/codec", "v1.3.2"},
	{"fxamacker", "github.com/fxamacker/cbor/v2", "v2.10.0"},
	{"vmihailenco", "github.com/vmihailenco/msgpack/v5", "v5.4.1"},
	msgpPeer,
	{"protobuf", "google.golang.org/protobuf", "v1.36.12"},
}

// bridgeSource is not named *.go, so that no peer enters this module's graph.
//
//go:embed bridge
var bridgeSource embed.FS

// enterWorkspace has the go command see the user's modules with the bridge beside them, until leave is called.
func enterWorkspace(ctx context.Context, scratch string, peers []Peer) (leave func(), err error) {
	env, err := gotool.ReadEnv(ctx)
	if err != nil {
		return nil, err
	}
	w, err := usersWorkspace(env)
	if err != nil {
		return nil, err
	}
	// A workspace's go line may be below that of none of its modules, and its toolchain not below that line.
	if w.Go == nil || version.Compare("go"+w.Go.Version, "go"+kilnGoVersion) < 0 {
		_ = w.AddGoStmt(kilnGoVersion) // it is well formed
	}
	if w.Toolchain != nil && version.Compare(w.Toolchain.Name, "go"+w.Go.Version) <= 0 {
		w.DropToolchainStmt()
	}
	if err := addBridge(w, filepath.Join(scratch, bridgeFolder), peers); err != nil {
		return nil, err
	}
	path := filepath.Join(scratch, "go.work")
	if err := w.Write(path); err != nil {
		return nil, err
	}
	return gotool.SetEnv("GOWORK="+path, "GOFLAGS="+env.GOFLAGS+" -mod=readonly", "GOTMPDIR="+scratch), nil
}

// usersWorkspace returns the workspace that the user is in, or one of just the user's module.
func usersWorkspace(env gotool.Env) (gotool.Workspace, error) {
	if env.GOWORK != "" {
		return gotool.ReadWorkspace(env.GOWORK)
	}
	w := gotool.Workspace{WorkFile: &modfile.WorkFile{Syntax: new(modfile.FileSyntax)}}
	if env.GOMOD == "" {
		return w, errors.New("the current directory is in no Go module; run kiln bench in the module that declares the type")
	}
	mod, err := gotool.ReadMod(env.GOMOD)
	if err != nil {
		return w, err
	}
	// In a workspace the go command ignores these lines of a go.mod. They have been parsed, so none is refused.
	if mod.Go != nil {
		_ = w.AddGoStmt(mod.Go.Version)
	}
	if mod.Toolchain != nil {
		_ = w.AddToolchainStmt(mod.Toolchain.Name)
	}
	for _, setting := range mod.Godebug {
		_ = w.AddGodebug(setting.Key, setting.Value)
	}
	w.AddNewUse(filepath.Dir(env.GOMOD), "")
	return w, nil
}

// addBridge writes, in dir, the module through which the user's package reaches package trial and the peers.
func addBridge(w gotool.Workspace, dir string, peers []Peer) error {
	// A format that only some toolchains have is in a file of its own, under its constraint.
	everywhere := slices.DeleteFunc(slices.Clone(catalog.All), func(f *catalog.Format) bool { return f.Constraint != "" })
	var bridge bytes.Buffer
	if err := template.Must(template.ParseFS(bridgeSource, "bridge/bridge.go.tmpl")).Execute(&bridge, everywhere); err != nil {
		return err
	}
	files := map[string][]byte{
		"go.mod":    fmt.Appendf(nil, "module %s\ngo %s\n", bridgePath, kilnGoVersion),
		"bridge.go": bridge.Bytes(),
	}
	files["jsonv2.go"], _ = bridgeSource.ReadFile("bridge/jsonv2.go.txt")
	for _, p := range peers {
		files["go.mod"] = fmt.Appendf(files["go.mod"], "require %s %s\n", p.module, p.version)
		files[p.Name+".go"], _ = bridgeSource.ReadFile("bridge/" + p.Name + ".go.txt") // each peer has one
	}
	if !slices.ContainsFunc(w.Use, hasKiln) {
		lent, sums, err := lendKiln(w)
		if err != nil {
			return err
		}
		files["go.mod"] = fmt.Appendf(files["go.mod"], "require %s %s\n", schema.Module, lent)
		files["go.sum"] = sums
	}
	w.AddNewUse(dir, "")
	err := os.Mkdir(dir, 0o700)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return err
}

// hasKiln reports whether a module is Kiln or requires it.
func hasKiln(use *modfile.Use) bool {
	mod, err := gotool.ReadMod(filepath.Join(use.Path, "go.mod"))
	if err != nil || mod.Module == nil {
		return false // loading will report it
	}
	isKiln := func(r *modfile.Require) bool { return r.Mod.Path == schema.Module }
	return mod.Module.Mod.Path == schema.Module || slices.ContainsFunc(mod.Require, isKiln)
}

// lendKiln serves those who are trying Kiln out: it returns the version, and any checksums,
// by which the bridge can require the Kiln that this tool was built from.
func lendKiln(w gotool.Workspace) (lent string, sums []byte, err error) {
	_, file, _, _ := runtime.Caller(0)
	source := filepath.Join(file, "..", "..", "..", "..", "..")
	if _, err := os.Stat(filepath.Join(source, "go.mod")); err == nil && filepath.IsAbs(source) {
		sums, err = rewrite.ReadIfPresent(filepath.Join(source, "go.sum"))
		return "v0.0.0", sums, errors.Join(err, w.AddReplace(schema.Module, "v0.0.0", source, ""))
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == schema.Module && info.Main.Sum != "" {
		return info.Main.Version, nil, nil
	}
	return "", nil, fmt.Errorf("the module does not require Kiln, and this tool's source is not at hand; run:\n\tgo get -tool %s/cmd/kiln", schema.Module)
}

// versions returns those of Kiln and the peers that the build has used. A folder has none.
func versions(ctx context.Context, peers []Peer) (map[string]string, error) {
	args := []string{"list", "-m", "-e", "-f={{.Path}} {{(or .Replace .).Version}}", schema.Module}
	for _, p := range peers {
		args = append(args, p.module)
	}
	out, err := gotool.Run(ctx, args...)
	found := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, version, _ := strings.Cut(strings.TrimSpace(line), " ")
		found[path] = version
	}
	return found, err
}
