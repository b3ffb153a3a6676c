package codec_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/kiln/kiln/compat/codec"
)

// handles returns one of each format, with the same common options.
func handles(basic codec.BasicHandle) []codec.Handle {
	return []codec.Handle{
		&codec.MsgpackHandle{BasicHandle: basic}, &codec.CborHandle{BasicHandle: basic}, &codec.BincHandle{BasicHandle: basic},
		&codec.SimpleHandle{BasicHandle: basic}, &codec.JsonHandle{BasicHandle: basic},
	}
}

func eachHandle(t *testing.T, basic codec.BasicHandle, run func(*testing.T, codec.Handle)) {
	for _, h := range handles(basic) {
		t.Run(h.Name(), func(t *testing.T) { run(t, h) })
	}
}

func encode(h codec.Handle, v any) (data []byte, err error) {
	err = codec.NewEncoderBytes(&data, h).Encode(v)
	return data, err
}

func mustEncode(t *testing.T, h codec.Handle, v any) []byte {
	t.Helper()
	data, err := encode(h, v)
	if err != nil {
		t.Fatalf("encoding %T: %v", v, err)
	}
	return data
}

func decode(h codec.Handle, data []byte, v any) error {
	return codec.NewDecoderBytes(data, h).Decode(v)
}

func unhex(t *testing.T, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}
