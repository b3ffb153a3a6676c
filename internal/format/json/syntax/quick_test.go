package syntax

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

// These tests hold the quick checks against the careful ones that they stand before.

func join(r *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func TestHasValidTextAgreesWithUnquoting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		quoted := []byte(`"` + join(r, 5, "a", "é", "ud83d", "\xff", `\\`, `\n`, `\u0041`, `\ud7ff`, `\ue000`, `\ud83d`, `\uDBFF`, `\ude00`, `\uDC00`, `\ud83d\uDE00`) + `"`)
		var text string
		if err := json.Unmarshal(quoted, &text); err != nil {
			t.Fatal(err)
		}
		if want := !strings.ContainsRune(text, '\ufffd'); HasValidText(quoted) != want {
			t.Fatalf("HasValidText(%s) is not %t", quoted, want)
		}
	}
}

func randomValue(r *rand.Rand, depth int) string {
	space := func() string { return join(r, r.IntN(12)/11, " ", "\n") }
	var parts []string
	switch kind := r.IntN(4); {
	case depth == 0 || kind == 0:
		return []string{"1", "12345678", "-1.5", "null", `"a b"`, `"{\" :"`, `"}"`}[r.IntN(7)]
	case kind == 1:
		for range r.IntN(3) {
			parts = append(parts, space()+randomValue(r, depth-1)+space())
		}
		return "[" + strings.Join(parts, ",") + space() + "]"
	}
	for range r.IntN(4) {
		key := `"` + join(r, 2, "a", "b", "c", "é", `\u0061`, "\xff", "\xfe") + `"`
		parts = append(parts, space()+key+space()+":"+space()+randomValue(r, depth-1)+space())
	}
	return "{" + strings.Join(parts, ",") + space() + "}"
}

func TestIsCompactAgreesWithCompacting(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 20_000 {
		value := []byte(randomValue(r, 3))
		var compact bytes.Buffer
		if err := json.Compact(&compact, value); err != nil {
			t.Fatal(err)
		}
		if want := compact.Len() == len(value); IsCompact(value, 3) != want {
			t.Fatalf("IsCompact(%q) is not %t", value, want)
		}
		if cut := value[:r.IntN(len(value))]; IsCompact(cut, 3) && !json.Valid(cut) {
			t.Fatalf("IsCompact(%q) is true", cut)
		}
	}
}

func TestHasUniqueKeysMissesNoRepeat(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 20_000 {
		value := []byte(randomValue(r, 3))
		at, _, _ := FindDuplicateKey(value, 1<<20)
		isPlain := !bytes.Contains(value, []byte(`\u`)) && bytes.Equal(value, bytes.ToValidUTF8(value, nil))
		if got := HasUniqueKeys(value); got && at != Bad || !got && at == Bad && isPlain {
			t.Fatalf("HasUniqueKeys(%q) is %t", value, got)
		}
	}
}

func TestHTMLEscapingAtEveryPlace(t *testing.T) {
	for length := range 110 {
		for at := range length + 1 {
			for _, piece := range []string{"<", ">", "&", "\u2028", "\u2029", "€", "=", "?"} {
				text := []byte(strings.Repeat("x", at) + piece + strings.Repeat("y", length-at))
				var want bytes.Buffer
				json.HTMLEscape(&want, text)
				if got := AppendHTMLEscaped(nil, text); !bytes.Equal(got, want.Bytes()) || want.Len() > len(text) && !MayNeedHTMLEscapes(text) {
					t.Fatalf("%q became %q, and MayNeedHTMLEscapes is %t", text, got, MayNeedHTMLEscapes(text))
				}
			}
		}
	}
}
