package proof

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/tool/migrate/probe"
)

// difference says how two outcomes of a trial differ, or returns "".
// Where the old code panics, or writes what is of no use, there is nothing to keep.
func difference(way probe.Way, t trial, before, after probe.Outcome) string {
	switch oldFails, newFails := before.WriteError != "", after.WriteError != ""; {
	case oldFails && (newFails || before.Panicked):
		return ""
	case oldFails:
		return fmt.Sprintf("the old code gives %.200s, and the new code writes %s", before.WriteError, show(way, after.Written, 0))
	case newFails && way.JSON && !json.Valid(before.Written):
		return ""
	case newFails:
		return fmt.Sprintf("the old code writes %s, and the new code gives %.200s", show(way, before.Written, 0), after.WriteError)
	}
	unordered := !way.Sorted && slices.ContainsFunc(t.value, func(a probe.Assignment) bool { return a.Unordered })
	if !bytes.Equal(before.Written, after.Written) && !(unordered && isPermutation(before.Written, after.Written)) {
		at := 0
		for at < min(len(before.Written), len(after.Written)) && before.Written[at] == after.Written[at] {
			at++
		}
		return fmt.Sprintf("the old code writes %s, and the new code %s", show(way, before.Written, at), show(way, after.Written, at))
	}
	return readDifference(t, before, after)
}

func readDifference(t trial, before, after probe.Outcome) string {
	switch oldFails, newFails := before.ReadError != "", after.ReadError != ""; {
	case oldFails && (newFails || before.Panicked || t.input == ""):
		return ""
	case oldFails:
		return fmt.Sprintf("reading in the old code gives %.200s, and in the new code succeeds", before.ReadError)
	case newFails:
		return fmt.Sprintf("reading in the old code succeeds, and in the new code gives %.200s", after.ReadError)
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(before.Read)), maps.Keys(after.Read))
	paths = slices.DeleteFunc(paths, func(path string) bool { return before.Read[path] == after.Read[path] })
	if len(paths) == 0 {
		return ""
	}
	path := slices.Min(paths)
	return fmt.Sprintf("the old code reads %s as %s, and the new code as %s",
		cmp.Or(path, "it"), cmp.Or(before.Read[path], "zero"), cmp.Or(after.Read[path], "zero"))
}

// isPermutation stands in for parsing five formats. It need only allow for the order of a
// map's entries: each entry's own bytes are compared exactly, in the values where it is alone.
func isPermutation(a, b []byte) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// show returns the bytes around an offset: as text for JSON, and else in hexadecimal.
func show(way probe.Way, data []byte, at int) string {
	margin := 16
	if way.JSON {
		margin = 40
	}
	from, to := max(0, at-margin), min(len(data), at+margin)
	text := fmt.Sprintf("%x", data[from:to])
	if part := string(data[from:to]); way.JSON && strconv.CanBackquote(part) {
		text = part
	} else if way.JSON {
		text = strings.Trim(strconv.Quote(part), `"`)
	}
	if from > 0 {
		text = "…" + text
	}
	if to < len(data) {
		text += "…"
	}
	return "`" + text + "`"
}
