package harness

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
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

// supervise runs the program. If a contestant crashes or stalls it, it has it go on without that one.
func supervise(ctx context.Context, p program, req trial.Request, tell func(trial.Event)) (*trial.Report, error) {
	req.Barred = map[string]string{}
	warned := map[string]bool{}
	for {
		tell(trial.Event{Stage: "starting the package"})
		var last trial.Event
		output, end := p.run(ctx, req, func(e trial.Event) {
			last = e
			if e.Interim != nil {
				req.Interim = e.Interim
			}
			if e.Stage != "" || e.Warning != "" && !warned[e.Warning] {
				warned[e.Warning] = true
				tell(e)
			}
		})
		_, barredBefore := req.Barred[last.Running]
		switch {
		case last.Report != nil:
			return last.Report, nil
		case last.Error != "":
			return nil, errors.New(present.Plain(last.Error))
		case last.Running == "" || barredBefore || ctx.Err() != nil:
			return nil, p.explain(req, last, output, end)
		}
		reason := "it crashes the process: " + cause(output, end)
		if end == errStalled {
			reason = fmt.Sprintf("it makes no progress for %v (see -timeout)", p.timeout)
		}
		if req.Interim != nil {
			reason = "while " + last.Stage + ", " + reason
		}
		req.Barred[last.Running] = reason
		tell(trial.Event{Warning: fmt.Sprintf("going on without %s: %s", last.Running, reason)})
	}
}

// explain words an early end that no contestant is to blame for.
func (p program) explain(req trial.Request, last trial.Event, output string, end error) error {
	const note = "kiln bench runs its init functions, though not main"
	switch started := last != (trial.Event{}); {
	case end == errStalled && started:
		return fmt.Errorf("the benchmark made no progress for %v; a method of %s may hang, or else raise -timeout\n%s", p.timeout, req.Type, output)
	case end == errStalled:
		return fmt.Errorf("package %s was not initialized after %v (see -timeout); %s\n%s", req.Package, p.timeout, note, output)
	case started:
		return fmt.Errorf("the benchmark ended early (%w)\n%s", end, output)
	}
	return fmt.Errorf("package %s ended the process while it was initialized (%w); %s\n%s", req.Package, end, note, output)
}

// cause picks the line of a process's output that says why it died.
func cause(output string, end error) string {
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "panic: ") {
			return strings.TrimSpace(line)
		}
	}
	return end.Error()
}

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

	const mostKept = 20
	var kept []string
	for lines := bufio.NewReader(r); ; {
		line, err := lines.ReadString('\n')
		text, event, marked := strings.Cut(line, trial.EventMark)
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept[max(0, len(kept)+1-mostKept):], present.Plain(text))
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
