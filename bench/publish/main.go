// Publish runs every benchmark, and rewrites docs/benchmarks.txt and the charts of docs/benchmarks.md.
// It is what make bench runs. The machine should be idle.
//
//	go run ./publish
//	go run ./publish -only json,binary
//	go run ./publish -quick
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/test/shareddata"
)

const dataName = "benchmarks.txt"

func main() {
	log.SetFlags(0)
	quick := flag.Bool("quick", false, "take token measurements, to see that all works, and write to bin/bench rather than docs")
	only := flag.String("only", "", "rewrite only these comma-separated `names` of sections")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("publish: unexpected argument %q", flag.Arg(0))
	}
	if err := publish(*quick, *only); err != nil {
		log.Fatalf("publish: %v", err)
	}
}

func publish(quick bool, only string) error {
	chosen, err := choose(only)
	if err != nil {
		return err
	}
	checkout, err := shareddata.Checkout()
	if err != nil {
		return err
	}
	if _, err := shareddata.Find("corpus"); err != nil {
		return err
	}
	source, target := filepath.Join(checkout, "docs"), filepath.Join(checkout, "docs")
	if quick {
		target = filepath.Join(checkout, "bin", "bench")
	}

	r, start := &runner{checkout: checkout, quick: quick}, time.Now()
	var failures []error
	for _, s := range chosen {
		log.Printf("%4.0f s  %s", time.Since(start).Seconds(), s.name)
		var d draft
		if err := s.write(r, &d); err != nil {
			// Older figures must not stand under the new run's description.
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
			d = draft{}
			d.paragraph("This benchmark failed in the last run.")
		}
		if err := d.save(s.name, source, target); err != nil {
			return err
		}
		source = target
	}
	failures = append(failures, saveOverviews(target))
	log.Printf("%4.0f s  wrote %s", time.Since(start).Seconds(), filepath.Join(target, dataName))
	return errors.Join(failures...)
}

func choose(list string) ([]section, error) {
	if list == "" {
		return sections, nil
	}
	var chosen []section
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(sections, func(s section) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown section %q: the names are the headings of docs/%s", name, dataName)
		}
		chosen = append(chosen, sections[i])
	}
	return chosen, nil
}

// save puts the draft into the data file of one folder, and writes that and the charts to another, or the same.
func (d *draft) save(name, source, target string) error {
	old, err := os.ReadFile(filepath.Join(source, dataName))
	if err != nil {
		return err
	}
	text, err := figures(old).with(name, d.text.String())
	if err != nil {
		return err
	}
	if err := d.saveCharts(target); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(target, dataName), []byte(text), 0o666)
}

func (d *draft) saveCharts(target string) error {
	if err := os.MkdirAll(filepath.Join(target, chartFolder), 0o777); err != nil {
		return err
	}
	for file, chart := range d.charts {
		if err := os.WriteFile(filepath.Join(target, file), []byte(chart.SVG()), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func saveOverviews(target string) error {
	text, err := os.ReadFile(filepath.Join(target, dataName))
	if err != nil {
		return err
	}
	d, err := drawOverviews(figures(text))
	if err != nil {
		return err
	}
	return d.saveCharts(target)
}
