// Package report gathers what a run has to tell the user, so that one run shows every problem.
package report

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
)

// Level says how much a message matters.
type Level uint8

const (
	Detail  Level = iota // shown on request
	Warning              // always shown
	Error                // fails the run
)

// A Message is one thing to tell. Its position is zero if it concerns no one place.
type Message struct {
	Pos   token.Position
	Level Level
	Text  string
}

// A Log is a set of messages. The zero value is empty.
type Log struct {
	messages []Message
}

// Add records a message.
func (l *Log) Add(level Level, pos token.Position, format string, args ...any) {
	pos.Offset = 0
	l.messages = append(l.messages, Message{pos, level, fmt.Sprintf(format, args...)})
}

// Warnf records a warning.
func (l *Log) Warnf(pos token.Position, format string, args ...any) {
	l.Add(Warning, pos, format, args...)
}

// Errorf records a message that fails the run.
func (l *Log) Errorf(pos token.Position, format string, args ...any) {
	l.Add(Error, pos, format, args...)
}

// Failed reports whether any message is an Error.
func (l *Log) Failed() bool {
	return slices.ContainsFunc(l.messages, func(m Message) bool { return m.Level == Error })
}

// Messages returns each message once, sorted by position, those without one first.
func (l *Log) Messages() []Message {
	return slices.Compact(slices.SortedFunc(slices.Values(l.messages), func(a, b Message) int {
		return cmp.Or(
			cmp.Compare(a.Pos.Filename, b.Pos.Filename),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column),
			cmp.Compare(a.Text, b.Text),
		)
	}))
}

// Top is the position of a message about a whole file.
func Top(path string) token.Position {
	return token.Position{Filename: path, Line: 1, Column: 1}
}
