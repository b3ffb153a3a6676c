package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"

	"github.com/kiln/kiln/internal/tool/bench/harness"
	"github.com/kiln/kiln/internal/tool/bench/sample"
	"github.com/kiln/kiln/internal/tool/bench/scorecard"
	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/present"
)

var benchDetails = fmt.Sprintf(`It measures every Kiln format that fits the type, and encoding/json, gob and xml,
on your own data. The type need not be generated or exported. The package, which
is the current one by default, is left untouched; its init functions are run.

Flags:
  -type T        the type, such as Order, '[]Order' or 'Page[Order]'
  -data path     a JSON or NDJSON file, a folder of them, or - for standard input;
                 without it, values are made up
  -seed n        for made-up values (default 1)
  -peers         add other libraries, which are downloaded; or choose some, as in
                 -peers=%s
  -io            also time reading each message from a file and decoding it
  -parallel      also measure on all cores
  -time d        how long to time each contestant in each direction (default %v)
  -timeout d     how long to wait for a contestant that makes no progress (default %v)
  -tags list     build tags
  -json          print JSON instead of the tables
  -benchstat     print Go's benchmark text instead of the tables
  -html file     also write one self-contained page with charts
`, peerList(harness.Peers), defaultBenchTime, defaultBenchTimeout)

func runBench(args []string, stdout, stderr io.Writer) error {
	call, err := parseBench(args)
	if err != nil {
		return usageError{err}
	}
	report, err := call.measure(stderr)
	if err != nil {
		return err
	}
	if err := errors.Join(call.print(stdout, report), call.writePage(stderr, report)); err != nil {
		return err
	}
	if len(report.Races) == 0 {
		return errors.New("no contestant passed its round trip")
	}
	return nil
}

func (c benchCall) measure(stderr io.Writer) (*trial.Report, error) {
	status := newProgress(stderr)
	defer status.clear()
	var warnings []string
	if c.data != "" {
		samples, err := sample.Read(c.data, func(text string) {
			warnings = append(warnings, text)
			status.tell(trial.Event{Warning: text})
		})
		if err != nil {
			return nil, errors.New(present.Plain(err.Error()))
		}
		c.job.Request.Samples, c.job.Request.Source = samples, sample.Name(c.data)
	}

	ctx, release := untilPipeCloses()
	defer release()
	ctx, stop := signal.NotifyContext(ctx, endingSignals...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal does not wait for the temporary folder to go
	c.job.Tell = status.tell
	report, err := harness.Run(ctx, c.job)
	if errors.Is(err, context.Canceled) {
		return nil, errors.New("interrupted")
	} else if err != nil {
		return nil, err
	}
	report.Warnings = slices.Insert(report.Warnings, 0, warnings...)
	return report, nil
}

func (c benchCall) writePage(stderr io.Writer, report *trial.Report) error {
	if c.page == "" {
		return nil
	}
	var page bytes.Buffer
	if err := scorecard.HTML(&page, report); err != nil {
		return err
	}
	if err := os.WriteFile(c.page, page.Bytes(), 0o666); err != nil {
		return err
	}
	fmt.Fprintln(stderr, "kiln: wrote", c.page)
	return nil
}
