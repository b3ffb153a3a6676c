//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/stdmethods"
	"github.com/kiln/kiln/internal/test/fixture/strict"
	"github.com/kiln/kiln/json/v2"
)

// This file has a test for each row of the table of differences in docs/json-v2.md.

func TestMalformedInputLeavesTheDestination(t *testing.T) {
	for _, input := range []string{`{"id":2,"text":`, `{"id":2,"id":3}`, "{\"id\":2,\"text\":\"\xff\"}", `{"id":2} x`} {
		for _, option := range []json.Options{nil, jsontext.SpaceAfterComma(true)} {
			for _, before := range []strict.Message{{}, {ID: 1}} {
				got, standard := before, before
				err, want := json.Unmarshal([]byte(input), &got, option), std.Unmarshal([]byte(input), &standard)
				if !reflect.DeepEqual(got, before) || standard.ID != 2 || !reflect.DeepEqual(err, want) {
					t.Errorf("%s gives %+v, %v; the standard package gives %+v, %v", input, got, err, standard, want)
				}
			}
		}
	}
}

func TestMalformedInputMayOutrankAMismatch(t *testing.T) {
	input := []byte(`{"Messages":1,`)
	_, isSemantic := std.Unmarshal(input, &strict.Everything{Any: 1}).(*json.SemanticError)
	err := json.Unmarshal(input, &strict.Everything{Any: 1})
	if _, isSyntactic := err.(*jsontext.SyntacticError); !isSemantic || !isSyntactic {
		t.Errorf("got %v", err)
	}
}

func TestAFailedEntryIsNotStored(t *testing.T) {
	var got, standard map[string]netip.Addr
	input := []byte(`{"a":"no address"}`)
	err, want := json.Unmarshal(input, &got), std.Unmarshal(input, &standard)
	if len(got) != 0 || len(standard) != 1 || !reflect.DeepEqual(err, want) {
		t.Errorf("got %v, %v; the standard package gives %v, %v", got, err, standard, want)
	}
}

func TestBytesGetNewMemory(t *testing.T) {
	old := []byte("old")
	got := old
	if err := json.Unmarshal([]byte(`"bmV3"`), &got); err != nil || string(got) != "new" || string(old) != "old" {
		t.Errorf("got %q, %v, and the old bytes are %q", got, err, old)
	}
}

func TestAFailedEncodingGivesNoOutput(t *testing.T) {
	value := []float64{1, math.NaN()}
	var written bytes.Buffer
	output, err := json.Marshal(value)
	partial, _ := std.Marshal(value)
	if writeErr := json.MarshalWrite(&written, value); output != nil || err == nil || writeErr == nil || written.Len() > 0 || len(partial) == 0 {
		t.Errorf("got %q, %v and %q, %v", output, err, &written, writeErr)
	}
}

// A callback reads itself by a function that its zero value lacks.
type callback func([]byte) error

func (f callback) UnmarshalJSON(data []byte) error { return f(data) }

func TestMalformedInputCallsNoMethodOfAFilledDestination(t *testing.T) {
	destination := callback(func([]byte) error { return errors.New("called") })
	if _, ok := json.Unmarshal([]byte(`{}{}`), &destination).(*jsontext.SyntacticError); !ok {
		t.Error("the error is not syntactic")
	}
}

// A counted records its calls, and fails differently in each if it is told to.
type counted struct {
	calls *int
	fails bool
}

func (c counted) MarshalJSON() ([]byte, error) {
	*c.calls++
	if c.fails {
		return nil, fmt.Errorf("call %d", *c.calls)
	}
	return []byte("1"), nil
}

func TestMethodsBeforeAFailureMayRunTwice(t *testing.T) {
	var calls int
	if _, err := json.Marshal([]any{counted{calls: &calls}, math.NaN()}); err == nil || calls != 2 {
		t.Errorf("%d calls, %v", calls, err)
	}
	calls = 0
	if _, err := json.Marshal(counted{&calls, true}); err == nil || !strings.HasSuffix(err.Error(), "call 1") || calls != 1 {
		t.Errorf("a method that fails is called %d times, and gives %v", calls, err)
	}
}

type depthReporter struct{}

func (depthReporter) MarshalJSONTo(out *jsontext.Encoder) error {
	return out.WriteToken(jsontext.Int(int64(out.StackDepth())))
}

func TestAMethodsCoderHoldsOnlyItsValue(t *testing.T) {
	got, _ := json.Marshal([]depthReporter{{}})
	standard, _ := std.Marshal([]depthReporter{{}})
	if string(got) != "[0]" || string(standard) != "[1]" {
		t.Errorf("got %s; the standard package gives %s", got, standard)
	}
}

func TestLimits(t *testing.T) {
	const input = `[[1,2,3],[4,5,6]]`
	for _, limits := range []kiln.Limits{{MaxDepth: 1}, {MaxBytes: 10}, {MaxMemory: 32}} {
		codec := json.For[[][]int]().WithLimits(limits)
		for _, err := range []error{codec.Unmarshal([]byte(input), new([][]int)), codec.UnmarshalRead(strings.NewReader(input), new([][]int))} {
			if kindOf(err) != kiln.KindLimit {
				t.Errorf("%+v gives %v", limits, err)
			}
		}
	}
	for _, option := range []json.Options{nil, jsontext.SpaceAfterComma(true)} {
		codec := json.For[[][]int](option).WithLimits(kiln.Limits{MaxDepth: 1})
		_, err := codec.Marshal(&[][]int{{1}})
		if decodeErr := codec.Unmarshal([]byte(input), new([][]int)); kindOf(err) != kiln.KindLimit || kindOf(decodeErr) != kiln.KindLimit {
			t.Errorf("got %v and %v", err, decodeErr)
		}
	}
	if err := json.Unmarshal(bytes.Repeat([]byte("1"), 100_001), new(big.Int)); kindOf(err) != kiln.KindLimit {
		t.Errorf("a long number gives %v", err)
	}
}

func TestAnUnexportedStructIsNeverReplaced(t *testing.T) {
	type inner struct{ N int }
	type outer struct {
		inner `json:"inner"`
	}
	input := []byte(`{"inner":null}`)
	for n, err := range []error{
		json.Unmarshal(input, new(outer)),
		json.Unmarshal(input, new(outer), json.StringifyNumbers(true)),
		json.Unmarshal([]byte(`{"inner":null,`), new(outer)),
		json.Unmarshal([]byte(`[{"inner":null}]`), new([]outer)),
		json.UnmarshalDecode(jsontext.NewDecoder(bytes.NewReader(input)), new(outer)),
	} {
		if !errors.As(err, new(*json.SemanticError)) || !strings.Contains(err.Error(), "is not exported") {
			t.Errorf("case %d gives %v", n, err)
		}
	}
	defer func() {
		if recover() == nil {
			t.Error("the standard package no longer panics")
		}
	}()
	std.Unmarshal(input, new(outer))
}

func TestAMethodsPanicPassesThrough(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "own" {
			t.Errorf("recovered %v", cause)
		}
	}()
	destination := callback(func([]byte) error { panic("own") })
	json.Unmarshal([]byte("1"), &destination, json.StringifyNumbers(true))
}

func TestCyclesOfPointersAreErrors(t *testing.T) {
	type endless *endless
	var self any
	self = &self
	_, encodeErr := json.Marshal(self)
	for n, err := range []error{encodeErr, json.Unmarshal([]byte("1"), &self), json.Unmarshal([]byte("1"), new(endless))} {
		if err == nil {
			t.Errorf("case %d gives no error", n)
		}
	}
}

func TestAnUnknownMemberMustNotFoldToAField(t *testing.T) {
	value, folding := strict.Fallback{Rest: map[string]strict.Sparse{"b": {}}}, json.MatchCaseInsensitiveNames(true)
	_, err := json.Marshal(value, folding)
	if _, want := std.Marshal(value, folding); want != nil || !errors.As(err, new(*json.SemanticError)) {
		t.Errorf("got %v; the standard package gives %v", err, want)
	}
}

func TestGeneratedMarshalersAreBypassed(t *testing.T) {
	got, err := json.Marshal(stdmethods.Meta{})
	standard, _ := std.Marshal(stdmethods.Meta{})
	if string(got) != `{"kind":"","tags":[]}` || string(standard) != `{"kind":"","tags":null}` {
		t.Errorf("got %s, %v; the standard package gives %s", got, err, standard)
	}
}
