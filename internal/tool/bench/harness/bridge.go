package harness

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gotool"
)

const bridgePath = schema.Module + "/benchbridge"

// A Peer is another library to compare with.
type Peer struct {
	Name   string // as -peers takes it; its source is bridge/<name>.go.txt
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

// bridgeSource is not named *.go, so that no peer enters this module's graph.
//
//go:embed bridge/*.go.txt
var bridgeSource embed.FS

// A bridge is the module through which the user's package reaches package trial and the peers.
type bridge struct {
	dir   string
	peers []Peer
	// These are set if no other module of the workspace requires Kiln.
	kilnVersion string
	kilnSums    string // the path of a go.sum file
}

func (d bridge) write() error {
	if err := os.Mkdir(d.dir, 0o700); err != nil {
		return err
	}
	goMod := fmt.Appendf(nil, "module %s\ngo %s\n", bridgePath, kilnGoVersion)
	if d.kilnVersion != "" {
		goMod = fmt.Appendf(goMod, "require %v\n", module{schema.Module, d.kilnVersion})
	}
	errs := []error{d.copySource("bridge")}
	for _, p := range d.peers {
		goMod = fmt.Appendf(goMod, "require %v\n", p.module)
		errs = append(errs, d.copySource(p.Name))
	}
	if d.kilnSums != "" {
		errs = append(errs, copyIfPresent(d.kilnSums, filepath.Join(d.dir, "go.sum")))
	}
	return errors.Join(append(errs, os.WriteFile(filepath.Join(d.dir, "go.mod"), goMod, 0o600))...)
}

func (d bridge) copySource(name string) error {
	source, err := bridgeSource.ReadFile("bridge/" + name + ".go.txt")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(d.dir, name+".go"), source, 0o600)
}
