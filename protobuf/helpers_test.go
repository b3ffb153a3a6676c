package protobuf_test

import (
	"encoding/hex"
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/protoways"
	"github.com/kiln/kiln/protobuf"
)

// eachWay runs a test on generated code and on the engine.
func eachWay(t *testing.T, o protobuf.Options, test func(*testing.T, protoways.Way)) {
	t.Helper()
	for _, way := range protoways.Both(o) {
		t.Run(way.Name, func(t *testing.T) { test(t, way) })
	}
}

// unhex takes spaces between the digits.
func unhex(digits string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	if err != nil {
		panic(err)
	}
	return data
}

// field returns a field that holds bytes.
func field(number protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
}

// A failure is what a test expects of an error.
type failure struct {
	kind   kiln.Kind
	offset int64
	path   string
	text   string // a part of its message
}

func (want failure) check(t *testing.T, err error) {
	t.Helper()
	got, ok := errors.AsType[*kiln.Error](err)
	if !ok || got.Kind != want.kind || got.Offset != want.offset || got.Path != want.path || !strings.Contains(err.Error(), want.text) {
		t.Errorf("got the error %#v (%v), want %+v", err, err, want)
	}
}

func kindOf(err error) kiln.Kind {
	if own, ok := errors.AsType[*kiln.Error](err); ok {
		return own.Kind
	}
	return 0
}
