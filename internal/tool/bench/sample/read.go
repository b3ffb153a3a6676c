package sample

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/core/charset"
	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/format/json/syntax"
)

// enough is how many bytes of samples are read. It is far more than are timed.
const enough = 32 << 20

var extensions = catalog.Named("json").Extensions

// Read returns the values in a file, in the JSON files of a folder and its subfolders, or
// in standard input if path is "-". A file may hold any number of values, one after another.
func Read(path string, warn func(string)) ([]Sample, error) {
	r := reader{warn: warn, left: enough}
	if err := r.read(path); err != nil {
		return nil, err
	}
	if len(r.samples) == 0 {
		return nil, fmt.Errorf("%s holds no JSON values", Name(path))
	}
	if r.stopped {
		warn(fmt.Sprintf("%s is large: only its first %d values are read", Name(path), len(r.samples)))
	}
	return r.samples, nil
}

// Name returns what messages call the data at path.
func Name(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

type reader struct {
	warn    func(string)
	samples []Sample
	left    int  // bytes
	stopped bool // with values unread
}

func (r *reader) read(path string) error {
	if path == "-" {
		return r.split(Name(path), os.Stdin)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return r.readFile(path)
	}
	return r.readFolder(path)
}

func (r *reader) readFolder(folder string) error {
	var skipped []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case r.stopped:
			return fs.SkipAll
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		case !slices.Contains(extensions, strings.ToLower(filepath.Ext(name))):
			skipped = append(skipped, path)
			return nil
		}
		before := len(r.samples)
		err = r.readFile(path)
		if err == nil && len(r.samples) == before && !r.stopped {
			r.warn(path + " is empty")
		}
		return err
	})
	if len(skipped) > 0 {
		others := ""
		if len(skipped) > 1 {
			others = fmt.Sprintf(" and %d more", len(skipped)-1)
		}
		r.warn(fmt.Sprintf("skipped %s%s: in a folder, only %s files are read", skipped[0], others, strings.Join(extensions, ", ")))
	}
	return err
}

func (r *reader) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.split(path, file)
}

// split reads in ever larger pieces, so that the tail of a huge log is never loaded.
func (r *reader) split(name string, input io.Reader) error {
	input, err := charset.Open(input)
	if err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	rest, ended := Sample{File: name}, false
	for {
		rest = rest.rest(syntax.SkipSpace(rest.JSON, 0))
		if mark := syntax.SkipByteOrderMark(rest.JSON); mark > 0 { // as where files have been joined
			rest.JSON = rest.JSON[mark:]
			continue
		}
		switch {
		case len(rest.JSON) == 0 && ended:
			return nil
		case len(rest.JSON) > 0 && r.left <= 0:
			r.stopped = true
			return nil
		}
		end, fault := firstValue(rest.JSON, ended)
		if fault != nil {
			return fmt.Errorf("%s: %w", rest.Where(fault.At), fault)
		}
		if end == syntax.Bad {
			more, err := io.ReadAll(io.LimitReader(input, int64(max(len(rest.JSON), 1<<20))))
			rest.JSON = append(rest.JSON, more...)
			ended = len(more) == 0
			if err != nil {
				return fmt.Errorf("%s: %w", rest.Where(len(rest.JSON)), err)
			}
			continue
		}
		value := rest.part(0, end)
		if !utf8.Valid(value.JSON) {
			return fmt.Errorf("%s: the file is not valid UTF-8; save it as that, or as UTF-16 with a byte order mark", value.Where(syntax.CheckText(value.JSON).At))
		}
		r.samples = append(r.samples, value)
		r.left -= end
		rest = rest.rest(end)
	}
}

// firstValue returns the end of the value that text starts with, or Bad if that takes more text.
func firstValue(text []byte, ended bool) (end int, fault *syntax.Error) {
	if !ended && !utf8.FullRune(text) { // which may be the start of a byte order mark
		return syntax.Bad, nil
	}
	var scanner syntax.Scanner
	scanner.Reset(0, maxDepth)
	end, fault = scanner.Scan(text)
	if fault == nil && end == syntax.Bad && ended {
		return len(text), syntax.Check(text, 0, maxDepth) // only a number may end with the input
	}
	return end, fault
}
