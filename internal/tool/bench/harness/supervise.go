package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/child"
	"github.com/kiln/kiln/internal/tool/present"
)

// supervise runs the program. If a contestant crashes or stalls it, it has it go on without that one.
func (job Job) supervise(ctx context.Context, program string, req trial.Request) (*trial.Report, error) {
	req.Barred = map[string]string{}
	warned := map[string]bool{} // each new process repeats the warnings
	for {
		job.Tell(trial.Event{Stage: "starting the package"})
		p, err := job.start(ctx, program, req)
		if err != nil {
			return nil, err
		}
		var last trial.Event
		for err == nil || err == child.ErrGarbled {
			var e trial.Event
			if err = p.Receive(&e); err != nil {
				continue
			}
			last = e
			req.Interim = cmp.Or(e.Interim, req.Interim)
			if e.Stage != "" || e.Warning != "" && !warned[e.Warning] {
				warned[e.Warning] = true
				job.Tell(e)
			}
		}
		p.Stop()

		stalled := err == child.ErrStalled
		_, barredBefore := req.Barred[last.Running]
		switch {
		case last.Report != nil:
			return last.Report, nil
		case last.Error != "":
			return nil, errors.New(present.Plain(last.Error))
		case last.Running == "" || barredBefore || ctx.Err() != nil:
			return nil, job.explain(req, p, last != trial.Event{}, stalled)
		}
		reason := "it crashes the process: " + present.Plain(cmp.Or(p.Stderr.Crash, p.End.Error()))
		if stalled {
			reason = fmt.Sprintf("it makes no progress for %v (see -timeout)", job.Timeout)
		}
		if req.Interim != nil {
			reason = "while " + last.Stage + ", " + reason
		}
		req.Barred[last.Running] = reason
		job.Tell(trial.Event{Warning: fmt.Sprintf("going on without %s: %s", last.Running, reason)})
	}
}

// start passes the request in a file, since the package's init functions may read standard input.
func (job Job) start(ctx context.Context, program string, req trial.Request) (*child.Process, error) {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(req); err != nil {
		return nil, err
	}
	path := filepath.Join(req.Scratch, "request.gob")
	if err := os.WriteFile(path, encoded.Bytes(), 0o600); err != nil {
		return nil, err
	}
	env := []string{trial.RequestVariable + "=" + path, "GOTRACEBACK=none"}
	return child.Start(ctx, child.Program{Path: program, Env: env, Marker: trial.EventMark, Timeout: job.Timeout})
}

// explain words an early end that no contestant is to blame for.
func (job Job) explain(req trial.Request, p *child.Process, started, stalled bool) error {
	lines := slices.Concat(p.Stdout.Last, p.Stderr.Last)
	for i, line := range lines {
		lines[i] = present.Plain(line)
	}
	output := strings.Join(lines[max(0, len(lines)-child.MaxLines):], "\n")

	const note = "kiln bench runs its init functions, though not main"
	switch {
	case stalled && started:
		return fmt.Errorf("the benchmark made no progress for %v; a method of %s may hang, or else raise -timeout\n%s", job.Timeout, req.Type, output)
	case stalled:
		return fmt.Errorf("package %s was not initialized after %v (see -timeout); %s\n%s", req.Package, job.Timeout, note, output)
	case started:
		return fmt.Errorf("the benchmark ended early (%w)\n%s", p.End, output)
	}
	return fmt.Errorf("package %s ended the process while it was initialized (%w); %s\n%s", req.Package, p.End, note, output)
}
