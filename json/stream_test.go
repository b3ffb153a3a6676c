package json_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

// yielded spells all that Values gives.
func yielded[T any](o json.Options, r io.Reader) (lines []string) {
	for v, err := range json.For[T](o).Values(r) {
		lines = append(lines, fmt.Sprint(v, err))
	}
	return lines
}

func TestValuesReadsUntidyLinesAsClean(t *testing.T) {
	want := yielded[fixture.Record](json.Options{}, strings.NewReader(`{"N":1}{"N":2}{"N":3}`))
	for _, o := range []json.Options{{}, {Workers: 2}} {
		untidy := "\ufeff{\"N\":1}\r\n\r\n \t\n{\"N\":\n2}\r\n{\"N\":3}\r\n\n"
		expectValue(t, yielded[fixture.Record](o, strings.NewReader(untidy)), want)
		expectValue(t, yielded[fixture.Record](o, iotest.OneByteReader(strings.NewReader(untidy))), want)
	}
}

func TestABracketThatIsNeverClosedIsRefusedSoon(t *testing.T) {
	r := strings.NewReader("{\"N\":1}\n{\"N\":2\n" + strings.Repeat("{\"N\":3}\n", 100_000))
	got := yielded[fixture.Record](json.Options{}, r)
	if read := r.Size() - int64(r.Len()); len(got) != 2 || !strings.Contains(got[1], "record 2, line 3, column 1") || read > 10_000 {
		t.Errorf("got %q after %d bytes", got, read)
	}
}

func TestDecoderRefusesMalformedInputWithoutWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		go io.WriteString(w, `{"list":[1,2,3,4,5,6,7,8,9,x`)
		expectError(t, json.NewDecoder(r).Decode(new(any)), kiln.KindSyntax, "'x'")
	})
}

func TestWorkersGiveWhatOneCoreGives(t *testing.T) {
	var b strings.Builder
	for n := range 30_000 {
		switch {
		case n%997 == 0:
			fmt.Fprintf(&b, "{\"N\":\"%d\"}\r\n\n", n)
		case n%1999 == 0:
			fmt.Fprintf(&b, "%d null\n", n)
		case n == 20_000:
			fmt.Fprintf(&b, "{\"S\":%q}\n", strings.Repeat("é", 1<<20))
		default:
			fmt.Fprintf(&b, "{\"N\":%d,\"S\":\"é}\"}\n", n)
		}
	}
	input := b.String() + `{"N":1,} {"N":2}`
	expectValue(t, yielded[fixture.Record](json.Options{Workers: 4}, strings.NewReader(input)), yielded[fixture.Record](json.Options{}, strings.NewReader(input)))
}

// A bubble ends only once all its goroutines have, and fails if one is stuck.
func TestWorkersLeaveNoGoroutineBehind(t *testing.T) {
	for _, wanted := range []int{1, 2, 20_000, 50_000} {
		synctest.Test(t, func(t *testing.T) {
			blocked, _ := io.Pipe()
			r, count := io.MultiReader(strings.NewReader(strings.Repeat(`{"N":1}`, 50_000)), blocked), 0
			for v, err := range json.For[fixture.Record](json.Options{Workers: 4}).Values(r) {
				if v.N != 1 || err != nil {
					t.Fatalf("got %v, %v", v, err)
				}
				count++
				if count == wanted {
					break
				}
			}
		})
	}
}

// A quitter leaves its goroutine in the way that its text says.
type quitter struct{}

func (*quitter) UnmarshalText(text []byte) error {
	switch string(text) {
	case "panic":
		panic(errBroken)
	case "exit":
		runtime.Goexit()
	}
	return nil
}

func TestAWorkersPanicReachesTheCallerInItsTurn(t *testing.T) {
	for how, want := range map[string]any{"panic": errBroken, "exit": nil} {
		count, ended := 0, make(chan any)
		go func() {
			defer func() { ended <- recover() }()
			calm := strings.Repeat(`"calm"`, 5000)
			for range json.For[quitter](json.Options{Workers: 3}).Values(strings.NewReader(calm + `"` + how + `"` + calm)) {
				count++
			}
			count = -1
		}()
		if got := <-ended; got != want || count != 5000 {
			t.Errorf("%s: got %v after %d records", how, got, count)
		}
	}
}

// A hoarder breaks the rule that an UnmarshalJSON method must copy what it keeps.
type hoarder []byte

func (h *hoarder) UnmarshalJSON(data []byte) error {
	*h = data
	return nil
}

func TestInputThatAMethodHasSeenIsNotReusedByOtherDecoders(t *testing.T) {
	var kept hoarder
	errs := [2]error{
		json.NewDecoder(strings.NewReader(`"mine"`)).Decode(&kept),
		json.NewDecoder(strings.NewReader(`"another's"`)).Decode(new(string)),
	}
	if string(kept) != `"mine"` || errs != [2]error{} {
		t.Errorf("got %s, %v", kept, errs)
	}
}

func TestStreamsReportBadOptions(t *testing.T) {
	o := json.Options{Workers: -1}
	errs := []error{json.EncodeSeq(o.NewEncoder(io.Discard), strings.Lines("a"))}
	for _, err := range json.For[int](o).Values(strings.NewReader("")) {
		errs = append(errs, err)
	}
	for _, err := range json.For[int](o).Elements(strings.NewReader("[]")) {
		errs = append(errs, err)
	}
	expectValue(t, len(errs), 3)
	for _, err := range errs {
		expectError(t, err, kiln.KindUsage, "Workers")
	}
}

func TestPartOfANumberIsNeverYielded(t *testing.T) {
	for input, want := range map[string][]int{"[100,250": {100}, "[01]": nil, "[7,1.5.2]": {7}, "[1-2]": nil, "[1,]": {1}} {
		var got []int
		var last error
		for n, err := range json.Elements[int](strings.NewReader(input)) {
			last = err
			if err == nil {
				got = append(got, n)
			}
		}
		expectValue(t, got, want)
		if last == nil || input == "[1,]" && !strings.Contains(last.Error(), "trailing comma") {
			t.Errorf("%s: got %v", input, last)
		}
	}
	for _, o := range []json.Options{{}, {Workers: 2}} {
		for _, input := range []string{"1 2 2024-01-02\n", "1 2 007\n"} {
			if got := yielded[int](o, strings.NewReader(input)); len(got) != 3 || !strings.Contains(got[2], "invalid character") {
				t.Errorf("%q: got %q", input, got)
			}
		}
	}
}

func TestValuesGoesOnAfterABadTime(t *testing.T) {
	type event struct {
		At   time.Time
		Seen *time.Time
		Due  kiln.Opt[time.Time]
	}
	for _, o := range []json.Options{{}, {Workers: 2}} {
		for _, member := range []string{`"At":5`, `"At":"yesterday"`, `"Seen":""`, `"Due":""`} {
			got := yielded[event](o, strings.NewReader("{}\n{"+member+"}\n{}"))
			if len(got) != 3 || !strings.Contains(got[1], "record 2, line 2") || !strings.HasSuffix(got[2], "<nil>") {
				t.Errorf("%s: got %q", member, got)
			}
		}
	}
}

func TestCausesAreNamedHoweverReadsAreSplit(t *testing.T) {
	for input, cause := range map[string]string{"{}\n[\ufeff{}]": "byte order mark", "{}\nNaN": "NaN", "[“a”]": "typographic"} {
		got := yielded[any](json.Options{}, iotest.OneByteReader(strings.NewReader(input)))
		if !strings.Contains(got[len(got)-1], cause) {
			t.Errorf("%q: got %q", input, got)
		}
	}
}
