package test_test

import (
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
)

type misspelt struct {
	N int `kiln:",requierd"`
}

func TestBadTagsFailEveryCall(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		hasBadTag[misspelt](t, f, `misspelt.N: kiln tag: unknown option "requierd"; did you mean "required"?`)
		hasBadTag[struct{ Inner []kiln.Opt[*misspelt] }](t, f, "requierd")
		hasBadTag[struct {
			N int8 `kiln:",default=128"`
		}](t, f, "default=128 is no value of type int8")
		hasBadTag[struct {
			At time.Time `kiln:",format=RFC3339"`
		}](t, f, "format=RFC3339 is not")
		hasBadTag[struct {
			B []byte `kiln:",format=base58"`
		}](t, f, "bytes take base64")
		hasBadTag[struct {
			Rest map[int]any `kiln:",unknown"`
		}](t, f, "string keys")
		hasBadTag[struct {
			N      int
			hidden int `kiln:",required"`
		}](t, f, "not exported")
	})
}

func hasBadTag[T any](t *testing.T, f format, words string) {
	t.Helper()
	_, marshalErr := f.options().Marshal(new(T))
	for call, err := range map[string]error{"Marshal": marshalErr, "Unmarshal": f.decode(t, `{}`, new(T)), "Err": codecFor[T](f).Err()} {
		if kindOf(err) != kiln.KindUsage || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", call, err, words)
		}
	}
}

type flawedUnion interface{}

func init() { kiln.Union("type", map[string]flawedUnion{"bad": misspelt{}}) }

func TestBadTagsBehindInterfaces(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.refusesToWrite(t, []any{misspelt{}}, kiln.KindUsage, "[0]", "requierd")
		f.refusesToWrite(t, []flawedUnion{misspelt{}}, kiln.KindUsage, "[0]", "requierd")
		expectError(t, f.decode(t, `[{"type":"bad"}]`, new([]flawedUnion)), kiln.KindUsage, "[0]", "requierd")
	})
}
