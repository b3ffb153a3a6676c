// Package child runs a program in which Kiln's code is linked with a user's, and reads its messages.
//
// The user's code may print, hang or end the process at any time. So each message is JSON that follows
// a marker, on one line of standard output, and whatever else is printed is kept to explain a failure.
package child

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"time"

	"github.com/kiln/kiln/internal/tool/gotool"
)

// A Program is what to run.
type Program struct {
	Path, Dir string
	Env       []string // in addition to that of this process
	Marker    string
	// Timeout is how long the program may go without a message.
	Timeout time.Duration
	// Input, if set, holds values to be written to standard input, as JSON. No sender waits for a program that hangs.
	Input <-chan any
}

// The errors of [Process.Receive].
var (
	ErrEnded   = errors.New("the process has ended")
	ErrStalled = errors.New("the process makes no progress")
	ErrGarbled = errors.New("other output has garbled a message")
)

// A Process is a running Program.
type Process struct {
	// These may be read after Stop or ErrEnded. End says how the process ended, even if that was without a fault.
	Stdout, Stderr Output
	End            error

	timeout  time.Duration
	kill     context.CancelFunc
	messages chan []byte // closed when the process has ended
}

// Start starts a program. The caller must call Stop.
func Start(ctx context.Context, program Program) (*Process, error) {
	ctx, kill := context.WithCancel(ctx)
	p := &Process{timeout: program.Timeout, kill: kill, messages: make(chan []byte, 256)}
	p.Stdout = Output{marker: []byte(program.Marker), messages: p.messages}

	cmd := exec.CommandContext(ctx, program.Path)
	cmd.Dir = program.Dir
	cmd.Env = append(cmd.Environ(), program.Env...)
	// With a pipe each, a goroutine that logs cannot break into a long message.
	cmd.Stdout, cmd.Stderr = &p.Stdout, &p.Stderr
	cmd.WaitDelay = gotool.Grace
	if program.Input != nil {
		stdin, err := cmd.StdinPipe()
		if err != nil {
			kill()
			return nil, err
		}
		go send(ctx, program.Input, json.NewEncoder(stdin))
	}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	go func() {
		p.End = cmp.Or(cmd.Wait(), errors.New("exit status 0"))
		p.Stdout.endLine()
		p.Stderr.endLine()
		close(p.messages)
	}()
	return p, nil
}

func send(ctx context.Context, values <-chan any, stdin *json.Encoder) {
	for {
		select {
		case v := <-values:
			_ = stdin.Encode(v) // Receive reports a process that has ended
		case <-ctx.Done():
			return
		}
	}
}

// Receive decodes the next message.
func (p *Process) Receive(message any) error {
	// It counts ticks and reads no clock, so the time for which kiln was suspended does not count.
	const ticks = 20
	for range ticks {
		select {
		case text, ok := <-p.messages:
			if !ok {
				return ErrEnded
			}
			if json.Unmarshal(text, message) != nil {
				return ErrGarbled
			}
			return nil
		case <-time.After(p.timeout / ticks):
		}
	}
	return ErrStalled
}

// Stop kills the process, and waits for all of its output.
func (p *Process) Stop() {
	p.kill()
	for range p.messages {
	}
}

// MaxLines is how many of its last lines an [Output] keeps.
const MaxLines = 20

// An Output is what a process has printed on one stream, apart from messages and blank lines.
type Output struct {
	First string
	Last  []string
	// Crash is the line by which the runtime reported a panic or a fatal error, if it did.
	Crash string

	line     []byte // the one that has not ended yet
	marker   []byte
	messages chan<- []byte // nil for standard error
}

func (o *Output) Write(text []byte) (int, error) {
	for part := range bytes.Lines(text) {
		o.line = append(o.line, part...)
		if part[len(part)-1] == '\n' {
			o.endLine()
		}
	}
	return len(text), nil
}

func (o *Output) endLine() {
	line := o.line
	o.line = nil
	// A message need not start its line, since the user's code may have left one open.
	if before, message, marked := bytes.Cut(line, o.marker); marked && o.messages != nil {
		o.messages <- message
		line = before
	}
	text := string(bytes.TrimSpace(line))
	if text == "" {
		return
	}
	o.First = cmp.Or(o.First, text)
	o.Last = append(o.Last[max(0, len(o.Last)+1-MaxLines):], text)
	// The runtime indents any further panics that the first has caused.
	if bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: ")) {
		o.Crash = text
	}
}
