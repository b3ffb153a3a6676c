package harness

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kiln/kiln/internal/tool/gotool"
)

var msgpPeer = Peer{"msgp", "github.com/tinylib/msgp", "v1.6.5"}

// twinOutcome is what bridge/msgp.go.txt imports. With neither variable set, it calls the type's own methods.
const twinOutcome = `package twin

import (
	"errors"
	"reflect"
)

var _ = errors.New

var Type reflect.Type = %s

var Refusal error = %s
`

// addMsgpTwin writes the bridge's package twin, in which msgp's generator runs on a copy of the type. On the type itself,
// its methods would be called by other contestants too, and could not be added to the types of other packages.
func addMsgpTwin(ctx context.Context, scratch string, t types.Type) error {
	dir := filepath.Join(scratch, bridgeFolder, "twin")
	twin, refusal := "nil", "nil"
	if !declaresMethod(t, "MarshalMsg") || !declaresMethod(t, "UnmarshalMsg") {
		why, err := generateTwin(ctx, scratch, dir, t)
		switch {
		case err != nil:
			return err
		case why == "":
			twin = "reflect.TypeFor[" + twinRoot + "]()"
		default:
			refusal = fmt.Sprintf("errors.New(%q)", why)
			if err := os.RemoveAll(dir); err != nil { // it may hold code that does not compile
				return err
			}
		}
	}
	return writeInto(dir, "outcome.go", fmt.Appendf(nil, twinOutcome, twin, refusal))
}

// generateTwin returns why msgp cannot handle the type, or "". An error is a fault of something else than the type.
func generateTwin(ctx context.Context, scratch, dir string, t types.Type) (refusal string, err error) {
	source, unfit := twinSource(t)
	if unfit != nil {
		return unfit.Error(), nil
	}
	if err := writeInto(dir, "twin.go", source); err != nil {
		return "", err
	}
	generator := filepath.Join(scratch, "msgp.exe")
	if _, err := gotool.Run(ctx, "build", "-ldflags=-w", "-o="+generator, msgpPeer.module); err != nil {
		return "", fmt.Errorf("building msgp's generator failed:\n%w", err)
	}
	generate := exec.CommandContext(ctx, generator, "-file=twin.go", "-io=false", "-tests=false")
	generate.Dir = dir
	if output, err := generate.CombinedOutput(); err != nil {
		return "its generator fails: " + firstComplaint(string(output)+err.Error()), nil
	}
	if _, err := gotool.Run(ctx, "build", dir); err != nil {
		return "the code that it generates does not compile: " + firstComplaint(err.Error()), nil
	}
	return "", nil
}

// firstComplaint leaves out the package's name and the position, which lie in a folder that will be gone.
func firstComplaint(output string) string {
	complaint, _, _ := strings.Cut(regexp.MustCompile(`^(#.*\n)?(.*\.go:\d+:\d+: )?`).ReplaceAllString(output, ""), "\n")
	return complaint
}

func writeInto(dir, name string, content []byte) error {
	return errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, name), content, 0o600))
}
