package child

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

const roleVariable, marker = "KILN_TEST_CHILD", "\x00test "

// TestMain makes the test binary the program too.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		m.Run()
	case "logs":
		go func() {
			for {
				fmt.Fprintln(os.Stderr, "noise")
			}
		}()
		fmt.Printf("an open line%s%q\n", marker, strings.Repeat("x", 1<<20))
	case "crashes":
		fmt.Fprint(os.Stderr, strings.Repeat("a long log\n", 20_000))
		panic("late")
	case "garbles":
		fmt.Print(marker + "{\n")
		time.Sleep(time.Hour)
	}
}

func start(t *testing.T, role string) *Process {
	if err := exec.Command(os.Args[0], "-test.list=^$").Run(); err != nil {
		t.Skipf("the test binary cannot run itself, as under an emulator: %v", err)
	}
	p, err := Start(t.Context(), Program{Path: os.Args[0], Env: []string{roleVariable + "=" + role}, Marker: marker, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Stop)
	return p
}

func TestLoggingLeavesAMessageWhole(t *testing.T) {
	p := start(t, "logs")
	var text string
	if err := p.Receive(&text); err != nil || len(text) != 1<<20 {
		t.Errorf("got %d bytes and error %v", len(text), err)
	}
	if err := p.Receive(&text); err != ErrEnded || p.End.Error() != "exit status 0" || p.Stdout.First != "an open line" {
		t.Errorf("got error %v, the end %v and the output %q", err, p.End, p.Stdout.First)
	}
}

func TestCrashIsFoundAfterMuchOutput(t *testing.T) {
	p := start(t, "crashes")
	if err := p.Receive(new(any)); err != ErrEnded || p.Stderr.Crash != "panic: late" || len(p.Stderr.Last) != MaxLines {
		t.Errorf("got error %v and the crash %q, in %q", err, p.Stderr.Crash, p.Stderr.Last)
	}
}

func TestGarbledAndMissingMessages(t *testing.T) {
	p := start(t, "garbles")
	if err := p.Receive(new(any)); err != ErrGarbled {
		t.Errorf("got error %v for half a message", err)
	}
	p.timeout = time.Millisecond
	if err := p.Receive(new(any)); err != ErrStalled {
		t.Errorf("got error %v for silence", err)
	}
}
