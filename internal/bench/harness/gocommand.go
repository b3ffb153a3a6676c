package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"time"
)

// grace is how long a process has to end its own children, and they to let go of its pipes.
const grace = 3 * time.Second

// runGo runs the go command. If that fails, the error is its own message.
func runGo(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, grace
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	out, err := cmd.Output()
	if message := bytes.TrimSpace(stderr.Bytes()); err != nil && len(message) > 0 {
		return nil, errors.New(string(message))
	}
	return out, err
}

// askGo decodes the JSON that the go command prints.
func askGo(ctx context.Context, answer any, args ...string) error {
	out, err := runGo(ctx, args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, answer)
}

// setEnv sets variables of this process, and returns what puts them back.
func setEnv(variables map[string]string) (restore func(), err error) {
	before := map[string]string{}
	for name, value := range variables {
		if old, ok := os.LookupEnv(name); ok {
			before[name] = old
		}
		err = errors.Join(err, os.Setenv(name, value))
	}
	return func() {
		for name := range variables {
			// Neither can fail for a name that has been set.
			if old, ok := before[name]; ok {
				_ = os.Setenv(name, old)
			} else {
				_ = os.Unsetenv(name)
			}
		}
	}, err
}
