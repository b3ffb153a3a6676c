//go:build (amd64 || arm64) && !race && !msan && !asan

// The sanitizers' shadow memory would count against the cap.

package kilnhttp_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/kilnhttp"
)

const (
	memoryCap = 1_000_000_000
	fullBody  = 32<<20 - 1<<10

	// serverVariable makes the test binary a server, and says which formats it lists.
	serverVariable = "KILNHTTP_TEST_SERVER"
)

// An item takes 248 bytes, for which {} can stand.
type item struct {
	ID    int      `json:"id"`
	Name  string   `json:"name"`
	Price float64  `json:"price"`
	Tags  []string `json:"tags"`
	Stock [24]int
}

// A tree takes 120 KB at each level.
type tree struct {
	Children map[string]tree `json:"c"`
	Padding  [15_000]int64   `json:"-"`
}

// echo answers with what it has read.
func echo[T any](api kilnhttp.Options) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := new(T)
		err := api.Read(r, v)
		if err == nil {
			err = api.Write(w, r, http.StatusOK, v)
		}
		kilnhttp.WriteError(w, err)
	}
}

// TestServerProcess is the child of the test below. It prints its address, and serves until its input is closed.
func TestServerProcess(t *testing.T) {
	formats := os.Getenv(serverVariable)
	if formats == "" {
		t.Skip("this runs only as a child process")
	}
	// RLIMIT_DATA counts all writable memory that is mapped, whether or not it is resident.
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: memoryCap, Max: memoryCap}); err != nil {
		t.Fatal(err)
	}
	if beyond, err := syscall.Mmap(-1, 0, memoryCap, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON); err == nil {
		fmt.Println("uncapped", len(beyond))
		return
	}
	var api kilnhttp.Options
	if formats == "all" {
		api = allFormats
	}
	mux := http.NewServeMux()
	for path, handler := range map[string]http.HandlerFunc{
		"/any": echo[any](api), "/items": echo[[]item](api), "/pointers": echo[[]*item](api), "/tree": echo[tree](api),
		"/int": echo[int](api), "/ints": echo[[]int](api), "/string": echo[string](api), "/strings": echo[[]string](api),
		"/counts": echo[map[string]int](api), "/flags": echo[[]struct{ Active, Admin, Locked bool }](api),
		"/raws": echo[[]json.RawMessage](api), "/binc": echo[binc.RawMessage](api), "/time": echo[time.Time](api),
		"/bigint": echo[big.Int](api), "/rats": echo[[]big.Rat](api), "/skip": echo[struct{}](api),
	} {
		mux.Handle(path, handler)
	}
	server := httptest.NewServer(mux)
	defer server.Close()
	fmt.Println(server.URL)
	io.Copy(io.Discard, os.Stdin)
}

// startServer returns the address of a server with capped memory, and a function that stops it and returns its peak resident size.
func startServer(t *testing.T, formats string) (url string, stop func() (peak string)) {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestServerProcess$")
	child.Env = append(os.Environ(), serverVariable+"="+formats, "GOGC=100", "GOMEMLIMIT=off")
	var complaints bytes.Buffer
	child.Stderr = &complaints
	input, _ := child.StdinPipe()
	output, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Skipf("the test binary cannot start itself, as under emulation: %v", err)
	}
	stop = func() string {
		// The peak that Wait reports would include the parent's, from before the exec.
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", child.Process.Pid))
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		peak, _, _ = strings.Cut(peak, "\n")
		input.Close()
		io.Copy(io.Discard, output)
		if err := child.Wait(); err != nil {
			t.Errorf("the server died: %v\n%.300s", err, &complaints)
		}
		return strings.TrimSpace(peak)
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	if strings.HasPrefix(line, "uncapped") {
		stop()
		t.Skip("RLIMIT_DATA has no effect here, as under emulation")
	}
	return strings.TrimSpace(line), stop
}

type trial struct {
	name, path string
	format     kilnhttp.Format
	body       func() string
	status     int
}

// fill repeats a unit between two ends, up to the longest body.
func fill(before, unit, after string) func() string {
	return func() string { return before + strings.Repeat(unit, fullBody/len(unit)) + after }
}

// numbered is fill for a unit that holds its number.
func numbered(before, unit, after string) func() string {
	return func() string {
		body := []byte(before)
		for n := 0; len(body) < fullBody; n++ {
			body = fmt.Appendf(body, unit, n)
		}
		return string(body) + after
	}
}

// counted is fill for a binary container, whose lead is followed by a count in four bytes. first is one more element.
func counted(lead, first, unit string) func() string {
	return func() string {
		count := (fullBody - len(first)) / len(unit)
		return lead + string(binary.BigEndian.AppendUint32(nil, uint32(count+1))) + first + strings.Repeat(unit, count)
	}
}

func literal(parts ...string) func() string { return func() string { return strings.Join(parts, "") } }

var jsonTrials = []trial{
	{name: "ordinary records", path: "/items", status: 200, body: numbered("[", `{"id":%d,"name":"Walnut desk lamp","price":12.5,"tags":["home","light"]},`, "{}]")},
	{name: "ordinary records in any", path: "/any", status: 200, body: numbered("[", `{"id":%d,"name":"Walnut desk lamp","price":12.5,"tags":["home","light"]},`, "{}]")},
	{name: "digits", path: "/ints", status: 200, body: fill("[", "1,", "1]")},
	{name: "one map", path: "/counts", status: 200, body: numbered("{", `"key%d":1,`, `"":1}`)},
	{name: "a string that grows sixfold", path: "/string", status: 200, body: fill(`"`, "<", `"`)},
	{name: "a string of invalid UTF-8", path: "/string", status: 200, body: fill(`"`, "\xff", `"`)},
	{name: "an answer of 480 MB", path: "/flags", status: 200, body: fill("[", "{},", "{}]")},

	{name: "9 MB of {}", path: "/items", status: 413, body: literal("[", strings.Repeat("{},", 3<<20), "{}]")},
	{name: "{} behind pointers", path: "/pointers", status: 413, body: fill("[", "{},", "{}]")},
	{name: "small maps", path: "/any", status: 413, body: fill("[", `{"":0},`, "0]")},
	{name: "small slices", path: "/any", status: 413, body: fill("[", "[[0]],", "0]")},
	{name: "long slices within each other", path: "/any", status: 413, body: fill("", "["+strings.Repeat("0,", 4097), "0"+strings.Repeat("]", fullBody/8195))},
	{name: "raw messages", path: "/raws", status: 413, body: fill("[", "0,", "0]")},
	{name: "large values within each other", path: "/tree", status: 413, body: literal(strings.Repeat(`{"c":{"":`, 4999), "{}", strings.Repeat("}}", 4999), strings.Repeat(" ", 8<<20))},
	{name: "digits for a big.Int", path: "/bigint", status: 413, body: fill("", "9", "")},
	{name: "exponents for a big.Rat", path: "/rats", status: 413, body: fill("[", `"1e999999",`, `"0"]`)},
	{name: "brackets", path: "/any", status: 413, body: fill("", "[", "")},

	{name: "a long key, cut off", path: "/any", status: 400, body: fill(`{"`, "\xff", `":`)},
	{name: "digits for an int", path: "/int", status: 400, body: fill("", "9", "")},
	{name: "a long time", path: "/time", status: 400, body: fill(`"`, "\xff", `"`)},
	{name: "mismatches", path: "/strings", status: 413, body: fill("[", "0,", "0]")},
}

// longSymbol defines Binc's symbol 1 as 100,000 bytes, for which useSymbol then stands.
var longSymbol, useSymbol = "\xb6\x01\x00\x01\x86\xa0" + strings.Repeat("<", 100_000), "\xb0\x01"

var binaryTrials = []trial{
	{"ordinary records", "/items", kilnhttp.MessagePack, counted("\xdd", "\x80", "\x84\xa2id\x07\xa4name\xb0Walnut desk lamp\xa5price\x0c\xa4tags\x92\xa4home\xa5light"), 200},
	{"digits", "/ints", kilnhttp.MessagePack, counted("\xdd", "\x01", "\x01"), 200},
	{"empty maps", "/items", kilnhttp.MessagePack, counted("\xdd", "\x80", "\x80"), 413},
	{"small maps", "/any", kilnhttp.MessagePack, counted("\xdd", "\xc0", "\x81\xa0\x00"), 413},
	{"extensions", "/any", kilnhttp.MessagePack, counted("\xdd", "\xc0", "\xd4\x01\x00"), 413},
	{"tags", "/any", kilnhttp.CBOR, counted("\x9a", "\x00", strings.Repeat("\xc9", 1000)+"\x00"), 413},
	{"no length", "/items", kilnhttp.CBOR, fill("\x9f", "\xa0", "\xff"), 413},
	{"chunks", "/string", kilnhttp.CBOR, fill("\x7f", "\x61<", "\xff"), 200},
	{"a bignum", "/any", kilnhttp.CBOR, counted("\xc2\x5a", "\xff", "\xff"), 413},
	{"a symbol as each key of a path", "/any", kilnhttp.Binc, literal("\x75", longSymbol, strings.Repeat("\x75"+useSymbol, 999)), 400},
	{"a symbol, spelt out", "/binc", kilnhttp.Binc, counted("\x62", longSymbol, useSymbol), 413},
	{"a symbol as each string", "/strings", kilnhttp.Binc, counted("\x62", longSymbol, useSymbol), 413},
	{"definitions that are skipped", "/skip", kilnhttp.Binc, counted("\x75\x45k\x62", "\x07", "\xb4\x01\x00"), 413},
	{"empty arrays", "/any", kilnhttp.Simple, counted("\xeb", "\xe8", "\xe8"), 413},
}

func (c trial) run(t *testing.T, url string) {
	t.Helper()
	body := c.body()
	response, err := http.Post(url+c.path, c.format.String(), strings.NewReader(body[:min(len(body), 32<<20)]))
	if err != nil {
		t.Errorf("%s: %v", c.name, err)
		return
	}
	defer response.Body.Close()
	start, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	rest, err := io.Copy(io.Discard, response.Body)
	if err != nil || response.StatusCode != c.status || c.status != 200 && rest > 0 {
		t.Errorf("%s: got %d, %.200q and %d more bytes, %v; want %d", c.name, response.StatusCode, start, rest, err, c.status)
	}
}

func trialsFor(formats string) []trial {
	switch {
	case formats == "all" && testing.Short():
		return binaryTrials[9:12]
	case formats == "all":
		return binaryTrials
	case testing.Short():
		return jsonTrials[7:8]
	}
	return jsonTrials
}

func TestAServerWith1GBSurvivesAnyOneRequest(t *testing.T) {
	for _, formats := range []string{"default", "all"} {
		for _, c := range trialsFor(formats) {
			t.Run(c.format.String()+"/"+c.name, func(t *testing.T) {
				url, stop := startServer(t, formats)
				c.run(t, url)
				t.Logf("peak resident size: %s", stop())
			})
		}
	}
}
