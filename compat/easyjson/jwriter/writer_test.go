package jwriter

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
)

func TestValues(t *testing.T) {
	var w Writer
	for _, write := range []func(){
		func() { w.Int8(-128) }, func() { w.Uint64Str(math.MaxUint64) }, func() { w.Bool(true) },
		func() { w.Float64(1234567) }, func() { w.Float32(0.1) }, func() { w.Float64Str(1e-7) },
		func() { w.String("<\xff\n") }, func() { w.NoEscapeHTML = true; w.RawText([]byte("<"), nil) },
		func() { w.Base64Bytes([]byte{1, 2}) }, func() { w.Base64Bytes(nil) }, func() { w.Raw(nil, nil) },
	} {
		write()
		w.RawByte(' ')
	}
	const want = `-128 "18446744073709551615" true 1.234567e+06 0.1 "1e-07" "\u003c\ufffd\n" "<" "AQI=" null null `
	if got, err := w.BuildBytes(); string(got) != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLongString(t *testing.T) {
	text := strings.Repeat("plain 世界 \x01<\xff", 30_000)
	var w Writer
	w.String(text)
	var back string
	if err := json.Unmarshal(w.Buffer.Buf, &back); err != nil || back != strings.ToValidUTF8(text, "\ufffd") {
		t.Errorf("it does not read back: %v", err)
	}
}

func TestFirstErrorStopsAllOutput(t *testing.T) {
	var w Writer
	w.RawString(`{"F":`)
	w.Float64(math.NaN())
	w.Raw(nil, errors.New("later"))
	_, errBuild := w.BuildBytes()
	_, errRead := w.ReadCloser()
	var out bytes.Buffer
	_, errDump := w.DumpTo(&out)
	for _, err := range []error{errBuild, errRead, errDump} {
		if err == nil || err.Error() != "json: unsupported value: NaN" || out.Len() > 0 {
			t.Errorf("error %v, after writing %q", err, &out)
		}
	}
}
