package harness

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/gotool"
	"github.com/kiln/kiln/internal/tool/present"
)

// A program is the built trial.
type program struct {
	path    string
	timeout time.Duration
}

// errStalled is the end of a program that has told nothing for its timeout.
var errStalled = errors.New("stalled")

// run returns the end of what else the program printed, and how it ended.
func (p program) run(ctx context.Context, req trial.Request, tell func(trial.Event)) (output string, end error) {
	var encoded bytes.Buffer
	path := filepath.Join(req.Scratch, "request.gob")
	if err := errors.Join(gob.NewEncoder(&encoded).Encode(req), os.WriteFile(path, encoded.Bytes(), 0o600)); err != nil {
		return "", err
	}
	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	var silence atomic.Int32
	go p.watch(ctx, &silence, kill)

	r, w := io.Pipe()
	cmd := exec.CommandContext(ctx, p.path)
	cmd.Env = append(os.Environ(), trial.RequestVariable+"="+path, "GOTRACEBACK=none")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = w, w, gotool.Grace
	go func() {
		end = cmd.Run()
		w.Close()
	}()

	const maxKept = 20
	var kept []string
	for lines := bufio.NewReader(r); ; {
		line, err := lines.ReadString('\n')
		text, event, marked := strings.Cut(line, trial.EventMark)
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept[max(0, len(kept)+1-maxKept):], present.Plain(text))
		}
		if e := new(trial.Event); marked && json.Unmarshal([]byte(event), e) == nil {
			tell(*e)
			silence.Store(0)
		}
		if err != nil {
			break
		}
	}
	if ctx.Err() != nil {
		end = context.Cause(ctx)
	} else if end == nil {
		end = errors.New("exit status 0")
	}
	return strings.Join(kept, "\n"), end
}

// watch kills the program once its silence has lasted for the timeout. It counts
// ticks and reads no clock, so the time for which kiln was suspended does not count.
func (p program) watch(ctx context.Context, silence *atomic.Int32, kill context.CancelCauseFunc) {
	const ticks = 20
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(p.timeout / ticks):
			if silence.Add(1) > ticks {
				kill(errStalled)
			}
		}
	}
}
