package stream_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/rounds"
)

func TestValuesReadsWhatAnEncoderWrote(t *testing.T) {
	orders := randomOrders(1, rounds.Of(2000))
	inAllFormats(t, func(t *testing.T, f format) {
		data, c := f.stream(t, anys(orders)...), apiOf[order](f)
		for _, r := range []io.Reader{bytes.NewReader(data), iotest.DataErrReader(bytes.NewReader(data)), inReadsOf(1, data), inReadsOf(300, data)} {
			expectRecords(t, c.Values(r), orders)
		}
		expectRecords(t, c.Values(strings.NewReader("")), nil)
		expectRecords(t, apiOf[int](f).Values(bytes.NewReader(f.stream(t, 1, 22, 333))), []int{1, 22, 333})
	})
}

func TestValuesGoesOnAfterAMismatch(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		first, bad := order{ID: 1, Tags: []string{"a"}}, object{"id": "two", "note": "kept"}
		data := f.stream(t, first, bad, object{"id": 3})
		got, errs := collect(apiOf[order](f).Values(bytes.NewReader(data)))
		if len(got) != 3 || got[1].Note != "kept" || got[1].Tags != nil || got[2].Note != "" || errs[2] != nil {
			t.Fatalf("got %v, %v", got, errs)
		}
		own := expectError(t, errs[1], kiln.KindTypeMismatch, 2, "id", "record 2")
		if !bytes.HasPrefix(data[own.Offset+1:], []byte("two")) && !bytes.HasPrefix(data[own.Offset+2:], []byte("two")) {
			t.Errorf("offset %d in %q", own.Offset, data)
		}
	})
}

// A picky counts its calls, keeps its own address, and fails with io.EOF for one text.
type picky struct{ self *picky }

var pickyCalls = make(chan struct{}, 1000)

func (p *picky) UnmarshalText(text []byte) error {
	pickyCalls <- struct{}{}
	p.self = p
	if string(text) == "bad" {
		return io.EOF
	}
	return nil
}

func countPickyCalls() (n int) {
	for ; len(pickyCalls) > 0; n++ {
		<-pickyCalls
	}
	return n
}

func TestAUsersMethodRunsOnceOnAFreshValue(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		pair := []string{"left", "right"}
		data := f.stream(t, pair, pair, pair, pair)
		for _, most := range []int{1, 20, 1000} {
			got, errs := collect(apiOf[[2]picky](f).Values(inReadsOf(most, data)))
			if calls := countPickyCalls(); calls != 8 || len(got) != 4 || got[2][0].self == got[3][0].self {
				t.Errorf("%d calls gave %v, %v", calls, got, errs)
			}
		}
		_, errs := collect(apiOf[picky](f).Values(bytes.NewReader(f.stream(t, "good", "bad", "good"))))
		if len(errs) != 3 || !errors.Is(errs[1], io.EOF) || errs[1] == io.EOF || errs[2] != nil {
			t.Errorf("got %v", errs)
		}
		countPickyCalls()
	})
}

func TestOnlyJSONsDecoderLeavesOutTheRecord(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		decode, want := apiOf[int](f).decoder(bytes.NewReader(f.stream(t, 1, "two", 3))), int64(2)
		if f.is("json") {
			want = 0
		}
		var got [3]int
		errs := [...]error{decode(&got[0]), decode(&got[1]), decode(&got[2]), decode(new(int))}
		expectError(t, errs[1], kiln.KindTypeMismatch, want, "", "string")
		if got != [3]int{1, 0, 3} || errs[3] != io.EOF {
			t.Errorf("got %v, %v", got, errs)
		}
	})
}

func TestValuesEndsWithACutOrTheReadersError(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		o, c := order{ID: 1, Note: "text", Tags: []string{"é"}}, apiOf[order](f)
		first, data := len(f.stream(t, o)), f.stream(t, o, o)
		for cut := first + 1; cut < len(data)-1; cut++ {
			if err := lastError(t, c.Values(bytes.NewReader(data[:cut])), 1); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("cut at %d: %v", cut, err)
			}
			if err := lastError(t, c.Values(io.MultiReader(bytes.NewReader(data[:cut]), iotest.ErrReader(errBroken))), 1); err != errBroken {
				t.Errorf("broken at %d: %v", cut, err)
			}
		}
	})
}

func TestACompleteRecordDoesNotWaitForARead(t *testing.T) {
	orders := randomOrders(2, 5)
	inAllFormats(t, func(t *testing.T, f format) {
		data := bytes.TrimSuffix(f.stream(t, anys(orders)...), []byte("}\n"))
		if f.is("json") {
			data = append(data, '}')
		}
		count := 0
		idle := readerFunc(func([]byte) (int, error) {
			if count < len(orders) {
				t.Errorf("a read after %d records", count)
			}
			return 0, io.EOF
		})
		for range apiOf[order](f).Values(io.MultiReader(bytes.NewReader(data), idle)) {
			count++
		}
	})
}

func TestSplittingNeverChangesTheResult(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for seed := range rounds.Of(uint64(250)) {
			random, orders := rand.New(rand.NewPCG(seed, 1)), randomOrders(seed, 12)
			f.limits = kiln.Limits{MaxBytes: int64(random.IntN(2) * 150), MaxDepth: random.IntN(2) * 4}
			values := f.stream(t, anys(orders[:8])...)
			document := f.stream(t, object{"before": orders[:2], "list": orders[2:10], "rest": orders[10:]})
			for range random.IntN(3) {
				values[random.IntN(len(values))] = byte(random.Uint32())
				document[random.IntN(len(document))] = byte(random.Uint32())
			}
			read := func(f format, most int) string {
				c := apiOf[order](f)
				return transcript(c.Values(inReadsOf(most, values))) + transcript(c.Elements(inReadsOf(most, document), "list"))
			}
			want := read(format{name: strings.TrimSuffix(f.name, "-workers"), limits: f.limits}, 1)
			for _, most := range []int{7, 1 << 30} {
				if got := read(f, most); got != want {
					t.Fatalf("seed %d, reads of up to %d:\n%s\nbyte by byte:\n%s", seed, most, got, want)
				}
			}
		}
	})
}

// Quadratic time would take this test minutes.
func TestALargeValueCanComeByteByByte(t *testing.T) {
	large := []order{{Note: strings.Repeat(`é"`, 50_000), Tags: make([]string, 50_000)}}
	inAllFormats(t, func(t *testing.T, f format) {
		expectRecords(t, apiOf[order](f).Values(inReadsOf(1, f.stream(t, large[0]))), large)
		expectRecords(t, apiOf[int](f).Elements(inReadsOf(1, f.stream(t, []any{large, []int{7}})), "1"), []int{7})
	})
}
