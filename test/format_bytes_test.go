package test_test

import (
	"bytes"
	"net"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

func blobsOf(b []byte) features.Blobs {
	return features.Blobs{Base64: b, Base64URL: b, Base64Raw: b, Base64URLRaw: b, Base32: b, Hex: b, ASCII85: b}
}

func TestBytesFormats(t *testing.T) {
	inJSON(t, func(t *testing.T, f format) {
		f.roundTrips(t, blobsOf([]byte{0xfb, 0xff}),
			`{"Base64":"+/8=","Base64URL":"-_8=","Base64Raw":"+/8","Base64URLRaw":"-_8","Base32":"7P7Q====","Hex":"fbff","ASCII85":"qu6"}`)
		f.roundTrips(t, features.Blobs{Hex: []byte{}, ASCII85: make([]byte, 8), String: []byte("é\"\n<")}, `{"Hex":"","ASCII85":"zz","String":"é\"\n<"}`)
		f.reads(t, `{"Base64":"+\/\n8=","Hex":"FBff","Base32":null}`, features.Blobs{Base64: []byte{0xfb, 0xff}, Hex: []byte{0xfb, 0xff}})
		f.refusesToWrite(t, features.Blobs{String: []byte{0xff}}, kiln.KindUnsupported, "String", "UTF-8")
	})
	inBinaryFormats(t, func(t *testing.T, f format) {
		f.roundTrips(t, features.Blobs{Hex: []byte{1}, String: []byte{0xff}}, `{"Hex":"0x01","String":"0xff"}`)
		f.roundTrips(t, features.NestedBlobs{Array: [2]byte{1, 2}}, `{"Array":"0x0102"}`)
	})
}

func TestBytesFormatsAtManyLengths(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var b []byte
		for n := range 150 {
			b = append(b, byte(n*n*7))
			var got features.Blobs
			f.unmarshal(t, f.marshal(t, blobsOf(b)), &got)
			expectEqual(t, "a round trip", got, blobsOf(b))
		}
	})
}

func TestBytesFormatsReachIntoContainers(t *testing.T) {
	inJSON(t, func(t *testing.T, f format) {
		for text, v := range map[string]features.NestedBlobs{
			`{"Array":"0102","Named":"AQI="}`:         {Array: [2]byte{1, 2}, Named: features.Digest{1, 2}},
			`{"Levels":"0a","Address":"c0000201"}`:    {Levels: []features.Level{10}, Address: net.IP{192, 0, 2, 1}},
			`{"Pointer":"01","Slice":["02",null,""]}`: {Pointer: &[]byte{1}, Slice: [][]byte{{2}, nil, {}}},
			`{"Map":{"k":"00ff"},"Opt":"03"}`:         {Map: map[string]features.Digest{"k": {0, 255}}, Opt: kiln.Some([]byte{3})},
		} {
			f.roundTrips(t, v, text)
		}
	})
}

func TestBytesFormatErrors(t *testing.T) {
	inJSON(t, func(t *testing.T, f format) {
		for key, value := range map[string]string{
			"Base64": `"-_8="`, "Base64URL": `"+/8="`, "Base64Raw": `"+/8="`, "Base64URLRaw": `"-_8="`,
			"Base32": `"7p7q===="`, "Hex": `"abc"`, "ASCII85": `"v~"`, "String": `1`,
		} {
			for _, f.recycle = range []bool{false, true} {
				old := bytes.Repeat([]byte{9}, 16)
				got, want := blobsOf(bytes.Clone(old)), blobsOf(old)
				expectError(t, f.decode(t, `{"`+key+`":`+value+`}`, &got), kiln.KindTypeMismatch, key, "")
				if !f.recycle {
					expectEqual(t, key, got, want)
				}
			}
		}
		for _, value := range []string{`"01"`, `"010203"`} {
			got := features.NestedBlobs{Array: [2]byte{8, 9}}
			expectError(t, f.decode(t, `{"Array":`+value+`}`, &got), kiln.KindTypeMismatch, "Array", "bytes into [2]uint8")
			expectEqual(t, value, got.Array, [2]byte{8, 9})
		}
	})
}
