package harness

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/kiln/kiln/internal/tool/bench/trial"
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
