package main

import (
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/transcode"
)

func TestConvertReadsJSONByItsByteOrderMark(t *testing.T) {
	var output strings.Builder
	call := convertCall{from: transcode.JSON, to: transcode.JSON}
	err := call.convert(&output, strings.NewReader("\xff\xfe\"\x00\xe9\x00\"\x00\n\x00[\x00\"\x00\x00\xdc\"\x00"), nil)
	if output.String() != "\"é\"\n" || err == nil || !strings.HasSuffix(err.Error(), "no character of that encoding (line 2, column 3, at [0])") {
		t.Errorf("got %q, %v", &output, err)
	}
}

func TestConvertLosesInformationOnlyWhenAsked(t *testing.T) {
	for _, c := range []struct {
		from, to *format.Format
		input    string
	}{
		{transcode.JSON, format.MessagePack, "1234567890.123456789012"},
		{transcode.JSON, format.Binc, "9007199254740993.0"},
		{format.CBOR, format.MessagePack, "\xc0\x78\x192024-03-09T14:00:00+02:00"},
		{format.CBOR, transcode.JSON, "\xf7"},
		{format.MessagePack, transcode.JSON, "\xa4caf\xe9"},
	} {
		for _, lossy := range []bool{false, true} {
			var output strings.Builder
			err := convertCall{from: c.from, to: c.to, lossy: lossy}.convert(&output, strings.NewReader(c.input), nil)
			if (err == nil) != lossy || (output.Len() > 0) != lossy {
				t.Errorf("%q, lossy %t: got %q, %v", c.input, lossy, &output, err)
			}
		}
	}
}
