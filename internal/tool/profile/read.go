package profile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"
)

// maxSize bounds a profile, before and after decompression. Real ones hold a few megabytes.
const maxSize = 256 << 20

const gzipMagic = "\x1f\x8b"

// parse reads a profile, or says what the input is instead.
func parse(r io.Reader) (*pprof.Profile, error) {
	data, err := readBounded(r)
	// A server or an archiver may have compressed the profile once more.
	for layer := 0; err == nil && layer < 2 && bytes.HasPrefix(data, []byte(gzipMagic)); layer++ {
		data, err = decompress(data)
	}
	if err != nil {
		return nil, err
	}
	p, err := pprof.ParseUncompressed(data)
	if err != nil || len(p.SampleType) == 0 {
		return nil, fmt.Errorf("not a pprof profile: %s", identify(data))
	}
	if err := p.CheckValid(); err != nil {
		return nil, fmt.Errorf("the profile is damaged: %w", err)
	}
	return p, nil
}

func readBounded(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if len(data) > maxSize {
		return nil, fmt.Errorf("not a pprof profile: it holds more than %d MiB", maxSize>>20)
	}
	return data, err
}

func decompress(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = readBounded(r)
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file is cut off: copy it again, or see that the program ran until it had written its profile")
	case r == nil || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader):
		return nil, fmt.Errorf("the file is damaged (%w): copy it again as binary data", err)
	case err != nil:
		return nil, fmt.Errorf("cannot decompress the file: %w", err)
	}
	return data, nil
}

// lookalikes are the files that people have at hand when they mean to give a profile.
var lookalikes = []struct {
	prefixes []string
	what     string
}{
	{[]string{"\xff\xfe\x1f\x00", "\xef\xbb\xbf\x1f", "\x1f\xef\xbf\xbd", "\x1f\xc2\x8b", "\x1f?"},
		"it was saved as text, which ruins it; PowerShell's > does that, so download it with curl -o"},
	{[]string{"go 1."}, "it is an execution trace; take a CPU profile, as from /debug/pprof/profile"},
	{[]string{"heap profile:"}, "it is a heap profile's text form; fetch it without debug=1"},
	{[]string{"goroutine ", "threadcreate ", "--- mutex", "--- contention"}, "it lists goroutines or waits as text; take a CPU or allocation profile"},
	{[]string{"File: ", "Type: ", "Showing nodes"}, "it is a report printed by pprof; give the profile that it was made from"},
	{[]string{"mode: "}, "it is a coverage profile; use go test -cpuprofile or -memprofile"},
	{[]string{"PERFILE2"}, "it is a recording by perf; take a profile with runtime/pprof"},
	{[]string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe"}, "it is a program; give only its profile, which holds the names of its functions"},
	{[]string{"PK\x03\x04"}, "it is a zip archive; unpack it first"},
	{[]string{"<"}, "it is a web page or a picture; the profiles themselves are at /debug/pprof/profile and /debug/pprof/allocs"},
}

// identify says what a file that is no profile seems to be.
func identify(data []byte) string {
	if len(data) == 0 {
		return "it is empty; a program must call pprof.StopCPUProfile before it exits"
	}
	start := string(data[:min(len(data), 200)])
	for _, l := range lookalikes {
		if slices.ContainsFunc(l.prefixes, func(prefix string) bool { return strings.HasPrefix(start, prefix) }) {
			return l.what
		}
	}
	// A server's refusal, such as "404 page not found", explains itself.
	line, _, _ := strings.Cut(start, "\n")
	return fmt.Sprintf("it starts with %.80q", strings.TrimSuffix(line, "\r"))
}

// A Quantity is what a profile's samples count.
type Quantity int

const (
	CPUTime Quantity = iota // in nanoseconds
	AllocatedBytes
	AllocatedObjects
)

// column finds which of each sample's values to add up.
func column(p *pprof.Profile, objects bool) (int, Quantity, error) {
	var names []string
	for _, t := range p.SampleType {
		names = append(names, t.Type)
	}
	cpu, size, count := slices.Index(names, "cpu"), slices.Index(names, "alloc_space"), slices.Index(names, "alloc_objects")
	switch {
	case objects && count >= 0:
		return count, AllocatedObjects, nil
	case objects && cpu >= 0:
		return 0, 0, errors.New("it is a CPU profile, which counts no objects")
	case !objects && size >= 0:
		return size, AllocatedBytes, nil
	case cpu >= 0 && p.SampleType[cpu].Unit == "nanoseconds":
		return cpu, CPUTime, nil
	}
	kind := fmt.Sprintf("a profile of %.80q", strings.Join(names, ", "))
	if slices.Contains(names, "contentions") {
		kind = "a block or mutex profile"
	}
	return 0, 0, fmt.Errorf("it is %s; give a CPU profile (/debug/pprof/profile) or an allocation profile (/debug/pprof/allocs)", kind)
}
