package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A record holds promises, one on a line, by the name of their page: a package, or a part of the tool.
type record map[string][]string

const pageSuffix = ".txt"

func readRecord(dir string) (record, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*"+pageSuffix))
	r := record{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		r[strings.TrimSuffix(filepath.Base(path), pageSuffix)] = strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	}
	return r, err
}

// write replaces the pages in dir.
func (r record) write(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for page, lines := range r {
		if err := os.WriteFile(filepath.Join(dir, page+pageSuffix), []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// without returns the promises that other lacks, each after the name of its page.
func (r record) without(other record) (lines []string) {
	for _, page := range slices.Sorted(maps.Keys(r)) {
		for _, line := range r[page] {
			if !slices.Contains(other[page], line) {
				lines = append(lines, page+pageSuffix+": "+line)
			}
		}
	}
	return lines
}

// changes are the differences between two records. A promise that was altered is in both lists.
type changes struct{ removed, added []string }

func compare(recorded, current record) changes {
	return changes{recorded.without(current), current.without(recorded)}
}

func (c changes) broken() error {
	return listing("These promises are broken. Restore them, and add what is new under another name:", c.removed)
}

func (c changes) unrecorded() error {
	return listing(`These are not in the record. To promise them for ever, run "go run ./internal/freeze" and commit what it writes:`, c.added)
}
