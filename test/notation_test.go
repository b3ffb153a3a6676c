package test_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

// Tests spell the data of every format as JSON text, which keeps the order of
// keys and their repeats. In the binary formats "0x01ff" stands for a byte string.

// input returns what text spells, in the format.
func (f format) input(t *testing.T, text string) []byte {
	t.Helper()
	if f.isJSON() {
		return []byte(text)
	}
	f.canonical, f.limits = false, kiln.Limits{MaxDepth: 100_000}
	return f.marshal(t, features.Script{Write: func(w *kiln.Writer) error {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		for decoder.InputOffset() < int64(len(text)) {
			token, err := decoder.Token()
			if err != nil {
				return err
			}
			writeToken(w, token)
		}
		return nil
	}})
}

func writeToken(w *kiln.Writer, token json.Token) {
	switch token := token.(type) {
	case json.Delim:
		map[json.Delim]func(){'[': w.BeginArray, ']': w.EndArray, '{': w.BeginMap, '}': w.EndMap}[token]()
	case json.Number:
		if n, err := token.Int64(); err == nil {
			w.Int(n)
		} else {
			n, _ := token.Float64()
			w.Float(n)
		}
	case string:
		digits, marked := strings.CutPrefix(token, "0x")
		if b, err := hex.DecodeString(digits); marked && err == nil {
			w.Bytes(b)
		} else {
			w.String(token)
		}
	default:
		w.Value(token)
	}
}

// spell is the inverse of input.
func (f format) spell(t *testing.T, data []byte) (text string) {
	t.Helper()
	if f.isJSON() && !json.Valid(data) {
		t.Fatalf("%s is not JSON", data)
	}
	f.unmarshal(t, data, &features.Script{Read: func(r *kiln.Reader) error {
		text = spellValue(r)
		return nil
	}})
	return text
}

func spellValue(r *kiln.Reader) string {
	var items []string
	switch r.Peek() {
	case kiln.ArrayToken:
		for r.BeginArray(); r.More(); {
			items = append(items, spellValue(r))
		}
		r.EndArray()
		return "[" + strings.Join(items, ",") + "]"
	case kiln.MapToken:
		for r.BeginMap(); r.More(); {
			items = append(items, spellValue(r)+":"+spellValue(r))
		}
		r.EndMap()
		return "{" + strings.Join(items, ",") + "}"
	case kiln.StringToken:
		return strconv.Quote(r.Text())
	case kiln.BytesToken:
		return `"0x` + hex.EncodeToString(r.Bytes()) + `"`
	case kiln.IntToken:
		return fmt.Sprint(r.Int())
	case kiln.UintToken:
		return fmt.Sprint(r.Uint())
	}
	var v any
	r.Value(&v)
	if v == nil {
		return "null"
	}
	return fmt.Sprint(v)
}
