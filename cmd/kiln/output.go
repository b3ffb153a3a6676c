package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/kiln/kiln/internal/tool/gen/report"
)

// printLog prints what the generator has found, and returns errReported if it has failed.
func printLog(w io.Writer, log *report.Log, verbose bool) error {
	for _, m := range log.Messages() {
		if m.Level > report.Detail || verbose {
			printMessage(w, m)
		}
	}
	if log.Failed() {
		return errReported
	}
	return nil
}

func printMessage(w io.Writer, m report.Message) {
	place := "kiln"
	if m.Pos.Filename != "" {
		m.Pos.Filename = shortPath(m.Pos.Filename)
		m.Pos.Column = max(m.Pos.Column, 1) // export data has no columns
		place = m.Pos.String()
	}
	if m.Level == report.Warning {
		place += ": warning"
	}
	fmt.Fprintf(w, "%s: %s\n", place, m.Text)
}

// shortPath makes a path relative to the current directory, if that is shorter.
func shortPath(path string) string {
	dir, err := os.Getwd()
	if err != nil {
		return path
	}
	if relative, err := filepath.Rel(dir, path); err == nil && len(relative) < len(path) {
		return relative
	}
	return path
}

// isTerminal takes every character device for one, except the null device.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}
