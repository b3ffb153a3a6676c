// Package harness builds and runs the program in which kiln bench measures a user's type.
//
// Nothing is written among the user's files, so nothing has to be undone. The program is the test
// binary of the type's package, with files added by an overlay: that reaches unexported types and
// package main. It runs the package's init functions, but neither main nor any test.
//
// Those files cannot import Kiln's internal packages, so they import the bridge: a module in a
// temporary folder, whose path lies below Kiln's. It also requires the peers. A temporary
// workspace joins it to the user's module, and takes whatever the go command wants to record.
package harness

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/kiln/kiln/internal/tool/bench/trial"
)

// A Job is one run of kiln bench, in the current directory.
type Job struct {
	Package string // a pattern
	Type    string // an expression, as the package would write it
	Tags    string
	Peers   []Peer
	// Timeout is how long the program may go without a sign of progress.
	Timeout time.Duration
	// Request needs no Type, Package, Versions or Scratch.
	Request trial.Request
	// Tell is told of progress and warnings.
	Tell func(trial.Event)
}

// Run carries out a job. Until it returns, it changes the go command's variables in the
// environment of the process, which is where the generator's loader finds them.
func Run(ctx context.Context, job Job) (report *trial.Report, err error) {
	scratch, err := os.MkdirTemp("", "kiln-bench-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if ctx.Err() != nil {
			report, err = nil, ctx.Err() // any other error is its echo
		}
		err = errors.Join(err, os.RemoveAll(scratch))
	}()
	if scratch, err = filepath.Abs(scratch); err != nil {
		return nil, err
	}

	job.Tell(trial.Event{Stage: "loading the package"})
	leave, err := enterWorkspace(ctx, scratch, job.Peers)
	if err != nil {
		return nil, err
	}
	defer leave()
	subject, err := loadSubject(job)
	if err != nil {
		return nil, err
	}

	stage := "building"
	if len(job.Peers) > 0 {
		stage = "building with the peers, which takes a while the first time"
	}
	job.Tell(trial.Event{Stage: stage})
	if slices.Contains(job.Peers, msgpPeer) {
		if err := addMsgpTwin(ctx, scratch, subject.typ); err != nil {
			return nil, err
		}
	}
	program, err := subject.buildProgram(ctx, scratch, job.Tags)
	if err != nil {
		return nil, err
	}

	req := job.Request
	req.Type, req.Package, req.Scratch = spell(subject.typ), subject.pkg.Types.Path(), scratch
	if req.Versions, err = versions(ctx, job.Peers); err != nil {
		return nil, err
	}
	return job.supervise(ctx, program, req)
}
