package sample

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// read returns a line for each warning and sample, or the error, after writing the files to a new current folder.
func read(t *testing.T, path string, files map[string]string) string {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var lines []string
	samples, err := Read(path, func(text string) { lines = append(lines, "warning: "+text) })
	for _, s := range samples {
		lines = append(lines, fmt.Sprintf("%s %.20s", s.Where(0), s.JSON))
	}
	if err != nil {
		lines = append(lines, "error: "+err.Error())
	}
	return filepath.ToSlash(strings.Join(lines, "\n"))
}

func TestReadFile(t *testing.T) {
	long := `"` + strings.Repeat("x", 3<<20) + `"`
	for _, c := range []struct{ name, content, want string }{
		{"one value", " {\n\"a\": 1}\n", "f:1:2 {\n\"a\": 1}"},
		{"NDJSON from Windows", "\ufeff{}\r\n\r\n[\"é\"] 12", "f:1:1 {}\nf:3:1 [\"é\"]\nf:3:7 12"},
		{"UTF-16", "\xff\xfe\"\x00\xe9\x00\"\x00", `f:1:1 "é"`},
		{"a value of several pieces", long + "\n1", "f:1:1 " + long[:20] + "\nf:2:1 1"},
		{"a number across two pieces", strings.Repeat("\n", 1<<20-1) + "12", "f:1048576:1 12"},
		{"Windows-1252", "\"caf\xe9\"", "error: f:1:5: the file is not valid UTF-8; save it as that, or as UTF-16 with a byte order mark"},
		{"bad UTF-16", "\xff\xfe\"\x00\x00\xdc\"\x00", "error: f:1:2: the text is read as UTF-16LE, but has bytes that are no character of that encoding"},
		{"joined files", "\ufeff1\n\ufeff2", "f:1:1 1\nf:2:1 2"},
		{"a mark across two pieces", strings.Repeat("\n", 1<<20-1) + "\ufeff2", "f:1048576:1 2"},
		{"empty", " \n", "error: f holds no JSON values"},
		{"cut off", "{}\n{\"a\":", "error: f:2:6: unexpected end of JSON input"},
		{"trailing comma", "{}\n[1,]", "error: f:2:4: invalid character ']' looking for beginning of value: JSON does not allow a trailing comma"},
		{"gzip", "\x1f\x8b", `error: f:1:1: invalid character '\x1f' looking for beginning of value: the input looks like gzip`},
	} {
		if got := read(t, "f", map[string]string{"f": c.content}); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestReadFolder(t *testing.T) {
	got := read(t, "d", map[string]string{
		"d/b.JSON": "2", "d/a.ndjson": "0\n1", "d/more/c.jsonl": "3", "d/empty.json": "",
		"d/._b.JSON": "\x00", "d/.git/x.json": "?", "d/notes.txt": "?", "d/z.md": "?",
	})
	const want = `warning: d/empty.json is empty
warning: skipped d/notes.txt and 1 more: in a folder, only .json, .ndjson, .jsonl, .geojson files are read
d/a.ndjson:1:1 0
d/a.ndjson:2:1 1
d/b.JSON:1:1 2
d/more/c.jsonl:1:1 3`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestReadingStopsWhenThereIsEnough(t *testing.T) {
	for text, stops := range map[string]bool{"11 22 ": false, "11 22 33 ?": true} {
		r := reader{left: 3}
		if err := r.split("f", strings.NewReader(text)); err != nil || len(r.samples) != 2 || r.stopped != stops {
			t.Errorf("%q: got %+v, %v", text, r, err)
		}
	}
}

func TestPartsKnowTheirPlace(t *testing.T) {
	var got []string
	for key, value := range (Sample{File: "f", JSON: []byte("{ \"\\u0061\" : [ 1 ,\n {} ] , \"é\":[ ] }")}).Members() {
		got = append(got, key+" "+value.Where(0))
		for element := range value.Elements() {
			got = append(got, string(element.JSON)+" "+element.Where(0))
		}
	}
	if want := []string{"a f:1:14", "1 f:1:16", "{} f:2:2", "é f:2:13"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
