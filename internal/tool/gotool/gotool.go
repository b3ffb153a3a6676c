// Package gotool runs the go command for the tool's commands, and writes the overlays and workspaces
// by which it builds a user's package with additions, and leaves the user's files untouched.
package gotool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
	cmd.Stderr = &stderr
	cmd.WaitDelay = Grace
	// An interrupt lets the go command remove its temporary files, which a kill would leave.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	out, err := cmd.Output()
	if message := bytes.TrimSpace(stderr.Bytes()); err != nil && len(message) > 0 {
		return nil, errors.New(string(message))
	}
	return out, err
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

// Env holds the go command's settings.
type Env struct {
	GOMOD, GOWORK                    string // empty where there is no such file
	GOFLAGS, GOOS, GOARCH, GOVERSION string
}

// ReadEnv returns the settings that hold in the current directory.
func ReadEnv(ctx context.Context) (env Env, err error) {
	out, err := Run(ctx, "env", "-json", "GOMOD", "GOWORK", "GOFLAGS", "GOOS", "GOARCH", "GOVERSION")
	if err != nil {
		return env, err
	}
	err = json.Unmarshal(out, &env)
	if env.GOMOD == os.DevNull {
		env.GOMOD = ""
	}
	if env.GOWORK == "off" {
		env.GOWORK = ""
	}
	return env, err
}

// An Overlay holds the contents that the go command is to see at some paths. Nil hides a file.
type Overlay map[string][]byte

// Write stores the overlay in dir, and returns the flag that gives it to the go command.
func (o Overlay) Write(dir string) (flag string, err error) {
	replace := map[string]string{}
	for path, content := range o {
		replace[path] = ""
		if content == nil {
			continue
		}
		// The number keeps apart the files of one name.
		replace[path] = filepath.Join(dir, fmt.Sprint(len(replace), "-", filepath.Base(path)))
		if err := os.WriteFile(replace[path], content, 0o600); err != nil {
			return "", err
		}
	}
	list, _ := json.Marshal(map[string]any{"Replace": replace}) // strings cannot fail
	path := filepath.Join(dir, "overlay.json")
	return "-overlay=" + path, os.WriteFile(path, list, 0o600)
}

// BuildTest builds a package's test binary under an overlay, in the folder scratch, and returns its path.
// Such a binary can reach what no other program can: unexported types, package main and test files.
// dir and env are as for [RunIn], and args holds any flags and then the package.
func BuildTest(ctx context.Context, dir string, env []string, overlay Overlay, scratch string, args ...string) (program string, err error) {
	flag, err := overlay.Write(scratch)
	if err != nil {
		return "", err
	}
	program = filepath.Join(scratch, "test.exe") // Windows needs the extension, and others do not mind it
	_, err = RunIn(ctx, dir, env, append([]string{"test", "-c", "-vet=off", flag, "-o=" + program}, args...)...)
	return program, err
}
