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

	"github.com/kiln/kiln/internal/bench/trial"
	"github.com/kiln/kiln/internal/present"
)

// supervise runs the program. If a contestant's round trip crashes it, it runs it again without that one.
func supervise(ctx context.Context, program string, req trial.Request, tell func(trial.Event)) (*trial.Report, error) {
	req.Crashed = map[string]string{}
	for {
		tell(trial.Event{Stage: "starting the package"})
		var last trial.Event
		output, err := runTrial(ctx, program, req, func(e trial.Event) {
			if last = e; e.Stage != "" || e.Warning != "" && len(req.Crashed) == 0 {
				tell(e)
			}
		})
		_, crashedBefore := req.Crashed[last.Checking]
		switch {
		case last.Report != nil:
			return last.Report, nil
		case last.Error != "":
			return nil, errors.New(present.Plain(last.Error))
		case last.Checking != "" && !crashedBefore && ctx.Err() == nil:
			req.Crashed[last.Checking] = cause(output, err)
		case last == trial.Event{}:
			return nil, fmt.Errorf("package %s ended the process while it was initialized (%w); kiln bench runs its init functions, though not main\n%s", req.Package, err, output)
		default:
			return nil, fmt.Errorf("the benchmark ended early (%w)\n%s", err, output)
		}
	}
}

// runTrial returns the end of what else the program printed, and how it ended.
func runTrial(ctx context.Context, program string, req trial.Request, tell func(trial.Event)) (output string, end error) {
	var encoded bytes.Buffer
	path := filepath.Join(req.Scratch, "request.gob")
	if err := errors.Join(gob.NewEncoder(&encoded).Encode(req), os.WriteFile(path, encoded.Bytes(), 0o600)); err != nil {
		return "", err
	}
	r, w := io.Pipe()
	cmd := exec.CommandContext(ctx, program)
	cmd.Env = append(os.Environ(), trial.RequestVariable+"="+path, "GOTRACEBACK=none")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = w, w, grace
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
		}
		if err != nil {
			break
		}
	}
	if end == nil {
		end = errors.New("exit status 0")
	}
	return strings.Join(kept, "\n"), end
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
