package proof

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/kiln/kiln/internal/tool/gotool"
	"github.com/kiln/kiln/internal/tool/migrate/probe"
)

// A Program is a build of package probe with the user's types.
type Program struct {
	Path string
	// Dir is where it runs.
	Dir string
}

// A process is a running Program.
type process struct {
	name     string // for messages
	patience time.Duration
	cmd      *exec.Cmd
	kill     context.CancelFunc
	requests chan any
	replies  chan []byte // closed when the process has ended
	// stdout is what the user's code has printed there. stderr also has the message of a crash.
	stdout, stderr excerpt
}

func start(ctx context.Context, name string, program Program, patience time.Duration) (*process, error) {
	ctx, kill := context.WithCancel(ctx)
	p := &process{name: name, patience: patience, cmd: exec.CommandContext(ctx, program.Path), kill: kill, replies: make(chan []byte, 256)}
	output, outputEnd := io.Pipe()
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = program.Dir, outputEnd, &p.stderr, gotool.Grace
	input, err := p.cmd.StdinPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		kill()
		return nil, fmt.Errorf("%s does not start: %w", name, err)
	}
	p.requests = make(chan any, 2)
	go p.speak(ctx, json.NewEncoder(input))
	go func() { outputEnd.CloseWithError(p.cmd.Wait()) }()
	go p.listen(bufio.NewReader(output))
	return p, nil
}

// speak writes the requests, so that no sender waits for a process that hangs. The replies tell whether it has read them.
func (p *process) speak(ctx context.Context, input *json.Encoder) {
	for {
		select {
		case request := <-p.requests:
			_ = input.Encode(request) // a process that has ended gives no reply
		case <-ctx.Done():
			return
		}
	}
}

func (p *process) listen(output *bufio.Reader) {
	defer close(p.replies)
	for {
		line, err := output.ReadBytes('\n')
		if reply, ok := bytes.CutPrefix(line, []byte(probe.Marker)); ok {
			p.replies <- reply
		} else if len(bytes.TrimSpace(line)) > 0 {
			p.stdout.Write(line)
		}
		if err != nil {
			return
		}
	}
}

func (p *process) stop() {
	p.kill()
	for range p.replies {
	}
}

func (p *process) receive(reply any) error {
	select {
	case text, ok := <-p.replies:
		if !ok {
			return fmt.Errorf("%s ends the process (%s)", p.name, p.lastWords())
		}
		if json.Unmarshal(text, reply) != nil {
			return errors.New(p.name + " prints from another goroutine, which garbles the results")
		}
		return nil
	case <-time.After(p.patience):
		return fmt.Errorf("%s hangs for more than %v", p.name, p.patience)
	}
}

// lastWords returns the reason why the process has ended.
func (p *process) lastWords() string {
	last := p.cmd.ProcessState.String()
	for line := range strings.Lines(p.stderr.String()) {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			return strings.TrimSpace(line)
		}
		last = p.cmd.ProcessState.String() + " after " + strings.TrimSpace(line)
	}
	return last
}

// An excerpt keeps the start of what is written to it.
type excerpt struct {
	mu   sync.Mutex
	text []byte
}

func (e *excerpt) Write(text []byte) (int, error) {
	const longest = 64 << 10
	e.mu.Lock()
	defer e.mu.Unlock()
	e.text = append(e.text, text[:min(len(text), longest-len(e.text))]...)
	return len(text), nil
}

func (e *excerpt) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return string(e.text)
}
