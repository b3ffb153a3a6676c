package style_test

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kiln/kiln/internal/kernel/style"
)

var base64Encodings = map[string]*base64.Encoding{
	"base64": base64.StdEncoding, "base64url": base64.URLEncoding, "base64raw": base64.RawStdEncoding, "base64urlraw": base64.RawURLEncoding,
}

func randomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(b)
	return b
}

// convert gives f exactly the room that its format asks for, and checks that it writes no further.
func convert(t *testing.T, room int, f func(dst []byte) int) []byte {
	t.Helper()
	const guard = "................................"
	buffer := append(make([]byte, room, room+len(guard)), guard...)
	n := f(buffer[:room:room])
	if string(buffer[room:]) != guard {
		t.Fatalf("more than %d bytes were written", room)
	}
	return buffer[:n]
}

func encode(t *testing.T, f *style.BytesFormat, src []byte) []byte {
	return convert(t, f.EncodedLen(len(src)), func(dst []byte) int { return f.Encode(dst, src) })
}

func decode(t *testing.T, f *style.BytesFormat, src []byte) (decoded []byte, err error) {
	decoded = convert(t, f.DecodedLen(len(src)), func(dst []byte) (n int) {
		n, err = f.Decode(dst, src)
		return n
	})
	return decoded, err
}

func TestBytesRoundTrip(t *testing.T) {
	for _, name := range []string{"", "base64", "base64url", "base64raw", "base64urlraw", "base32", "hex", "ascii85", "string"} {
		f := style.Bytes(name)
		for n := range 300 {
			for _, want := range [][]byte{randomBytes(n), make([]byte, n)} {
				text := encode(t, f, want)
				if got, err := decode(t, f, text); !bytes.Equal(got, want) || err != nil {
					t.Fatalf("%s: %x became %q, and that %x, %v", name, want, text, got, err)
				}
				if standard := base64Encodings[name]; standard != nil && string(text) != standard.EncodeToString(want) {
					t.Fatalf("%s: %x became %q", name, want, text)
				}
			}
		}
	}
}

func expectAsStandard(t *testing.T, name string, text []byte) {
	t.Helper()
	got, gotErr := decode(t, style.Bytes(name), text)
	want, wantErr := base64Encodings[name].AppendDecode(nil, text)
	if gotErr != wantErr || wantErr == nil && !bytes.Equal(got, want) {
		t.Fatalf("%s %q: got %x, %v; want %x, %v", name, text, got, gotErr, want, wantErr)
	}
}

func TestBase64TakesEachByteAsTheStandardLibraryDoes(t *testing.T) {
	for name, standard := range base64Encodings {
		for _, n := range []int{1, 35, 100} {
			text := standard.AppendEncode(nil, randomBytes(n))
			for at, before := range text {
				for c := range 256 {
					text[at] = byte(c)
					expectAsStandard(t, name, text)
				}
				text[at] = before
			}
		}
	}
}

func TestBase64TakesEachLengthAsTheStandardLibraryDoes(t *testing.T) {
	for name, standard := range base64Encodings {
		text := standard.AppendEncode(nil, randomBytes(120))
		for n := range text {
			for _, extra := range []string{"", "=", "==", "====", "\n", "\r\n", "=\n=", " "} {
				for _, at := range []int{0, n / 2, n} {
					expectAsStandard(t, name, slices.Concat(text[:at], []byte(extra), text[at:n]))
				}
			}
		}
	}
}

func TestDamagedTextStaysWithinItsRoom(t *testing.T) {
	for _, name := range []string{"base32", "hex", "ascii85"} {
		f := style.Bytes(name)
		text := encode(t, f, randomBytes(20))
		for n := range text {
			for _, tail := range []string{"\x80", "z\x80", "\n\x80"} {
				if got, err := decode(t, f, append(text[:n:n], tail...)); err == nil {
					t.Errorf("%s: %q is read as %x", name, string(text[:n])+tail, got)
				}
			}
		}
	}
}
