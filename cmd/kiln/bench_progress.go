package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/present"
)

// A progress shows how far kiln bench is: on a terminal in one line that
// it redraws, and elsewhere in a line for each stage.
type progress struct {
	w       io.Writer
	redraws bool
	shown   string
}

func newProgress(w io.Writer) *progress {
	return &progress{w: w, redraws: isTerminal(w) && os.Getenv("TERM") != "dumb"}
}

func (p *progress) tell(e trial.Event) {
	if e.Warning != "" {
		p.clear()
		fmt.Fprintln(p.w, "kiln: warning:", present.Plain(e.Warning))
		return
	}
	line := "kiln: " + e.Stage
	if p.redraws && e.Done > 0 {
		const length = 20
		filled := int(e.Done * length)
		line += " [" + strings.Repeat("#", filled) + strings.Repeat(".", length-filled) + "]"
	}
	switch {
	case line == p.shown:
	case p.redraws:
		p.clear()
		fmt.Fprint(p.w, line)
	default:
		fmt.Fprintln(p.w, line)
	}
	p.shown = line
}

// clear takes the line away. It overwrites it with spaces, since not every console knows escape sequences.
func (p *progress) clear() {
	if p.redraws && p.shown != "" {
		fmt.Fprintf(p.w, "\r%*s\r", utf8.RuneCountInString(p.shown), "")
		p.shown = ""
	}
}
