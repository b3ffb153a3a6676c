// Package gotool runs the go command for the tool's commands.
package gotool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Grace is how long a process has to end its own children, and they to let go of its pipes.
const Grace = 3 * time.Second

// Run returns what the go command prints. If that fails, the error is its own message, which says what to do.
func Run(ctx context.Context, args ...string) ([]byte, error) { return RunIn(ctx, "", nil, args...) }

// RunIn is Run in another folder and environment.
func RunIn(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = dir, env
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, Grace
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	out, err := cmd.Output()
	if message := bytes.TrimSpace(stderr.Bytes()); err != nil && len(message) > 0 {
		return nil, errors.New(string(message))
	}
	return out, err
}

// Ask decodes the JSON that the go command prints.
func Ask(ctx context.Context, answer any, args ...string) error {
	out, err := Run(ctx, args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, answer)
}

// SetEnv sets variables of this process, given as NAME=value, until restore is called.
// That reaches the go commands which the generator's loader runs.
func SetEnv(variables ...string) (restore func()) {
	var undo []func()
	for _, variable := range variables {
		// Only a NUL could make these fail, and neither a path nor another variable holds one.
		name, value, _ := strings.Cut(variable, "=")
		if old, wasSet := os.LookupEnv(name); wasSet {
			undo = append(undo, func() { _ = os.Setenv(name, old) })
		} else {
			undo = append(undo, func() { _ = os.Unsetenv(name) })
		}
		_ = os.Setenv(name, value)
	}
	return func() {
		for _, step := range slices.Backward(undo) {
			step()
		}
	}
}
