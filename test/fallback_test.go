package test_test

import (
	"bytes"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/evolved"
	"github.com/kiln/kiln/protobuf"
)

func TestFallbackPassesUnknownKindsThrough(t *testing.T) {
	const text = `{"events":[{"type":"created","id":1},{"type":"moved","big":9007199254740993,"to":{"x":[1,null,"a"]}},{"type":""},{"type":"other"}]}`
	inAllFormats(t, func(t *testing.T, f format) {
		f.strict, f.canonical = true, true
		var log evolved.Log
		f.unmarshal(t, f.input(t, text), &log)
		if other, ok := log.Events[1].(*evolved.Other); !ok || other.Type != "moved" || log.Events[0] != (evolved.Created{ID: 1}) {
			t.Fatalf("got %s", dump(log))
		}
		var sent, passed any
		f.unmarshal(t, f.input(t, text), &sent)
		f.unmarshal(t, f.marshal(t, log), &passed)
		expectEqual(t, "what is passed on", passed, sent)
	})
	inJSON(t, func(t *testing.T, f format) {
		var both struct {
			Log   evolved.Log
			After any
		}
		f.unmarshal(t, []byte(`{"Log":`+text+`,"After":1}`), &both)
		f.writes(t, both.Log, text)
		expectEqual(t, "a number after the fallback", both.After, 1.0)
	})
}

func TestFallbackKeepsNumbersAcrossFormats(t *testing.T) {
	const text = `{"events":[{"type":"moved","big":9007199254740993,"half":[0.5]}]}`
	inBinaryFormats(t, func(t *testing.T, f format) {
		var read, relayed evolved.Log
		inText := format{name: "json"}
		inText.unmarshal(t, []byte(text), &read)
		f.unmarshal(t, f.marshal(t, read), &relayed)
		inText.writes(t, relayed, text)
	})
}

func TestFallbackRefusesWhatWouldChange(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.refusesToWrite(t, evolved.Log{Events: []evolved.Event{&evolved.Other{Type: "created"}}}, kiln.KindUnsupported, "events[0]", "would be read as a evolved.Created")
		f.refusesToWrite(t, evolved.Log{Events: []evolved.Event{&evolved.Other{Fields: []byte{8, 1}}}}, kiln.KindUnsupported, "events[0]", "only another format")
		expectError(t, f.decode(t, `{"events":[{"id":1}]}`, new(evolved.Log)), kiln.KindMissingField, "events[0]", `"type"`)
		expectError(t, f.decode(t, `{"events":[{"type":1}]}`, new(evolved.Log)), kiln.KindTypeMismatch, "events[0].type", "string")
		expectError(t, f.decode(t, `{"events":[{"type":"a","type":"b"}]}`, new(evolved.Log)), kiln.KindDuplicateKey, "events[0].type", "in doubt")
	})
}

type (
	forgetful         interface{}
	forgetfulFallback struct {
		_    struct{} `kiln:",fallback"`
		Type string   `json:"type"`
	}
)

func init() {
	kiln.Union("type", map[string]forgetful{"created": evolved.Created{}, "other": forgetfulFallback{}})
}

func TestFallbackThatKeepsTooLittleFailsEveryUse(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		const want = `needs a map tagged kiln:",unknown"`
		f.refusesToWrite(t, []forgetful{evolved.Created{}}, kiln.KindUsage, "[0]", want)
		expectError(t, f.decode(t, `[{"type":"created"}]`, new([]forgetful)), kiln.KindUsage, "[0]", want)
	})
	type message struct {
		Event forgetful `protobuf:"1"`
	}
	_, err := protobuf.Marshal(message{})
	expectError(t, err, kiln.KindUsage, "", `needs a []byte tagged protobuf:",unknown"`)
}

func TestFallbackInProtobuf(t *testing.T) {
	created, newer := []byte{0x0a, 4, 0x0a, 2, 0x08, 1}, []byte{0x0a, 5, 0x4a, 3, 0x0a, 1, 'x'}
	data := append(created, newer...)
	var log evolved.Log
	if err := protobuf.Unmarshal(data, &log); err != nil {
		t.Fatal(err)
	}
	expectEqual(t, "the events", log.Events, []evolved.Event{evolved.Created{ID: 1}, &evolved.Other{Fields: newer[2:]}})
	if again, err := protobuf.Marshal(&log); err != nil || !bytes.Equal(again, data) {
		t.Errorf("written back as %x, %v", again, err)
	}

	_, err := protobuf.Marshal(evolved.Log{Events: []evolved.Event{&evolved.Other{Type: "moved"}}})
	if kindOf(err) != kiln.KindUnsupported {
		t.Errorf("a fallback from another format gives %v", err)
	}
	if err := protobuf.Unmarshal([]byte{0x0a, 2, 0x08, 1}, &log); kindOf(err) != kiln.KindTypeMismatch {
		t.Errorf("a known number with the wrong wire type gives %v", err)
	}
}
