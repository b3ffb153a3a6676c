package packtest

import (
	"encoding/json"
	"math/big"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/test/shareddata"
	"github.com/kiln/kiln/msgpack"
)

func suiteValue(t *testing.T, c map[string]json.RawMessage) any {
	for _, kind := range []string{"bignum", "number", "nil", "bool", "binary", "string", "array", "map", "timestamp", "ext"} {
		if c[kind] == nil {
			continue
		}
		v := fromJSON(t, c[kind])
		switch pair, _ := v.([]any); kind {
		case "bignum":
			return withExactNumbers(json.Number(v.(string)))
		case "binary":
			return []byte(unhex(v.(string)))
		case "timestamp":
			return time.Unix(pair[0].(int64), pair[1].(int64))
		case "ext":
			return msgpack.Ext{Tag: pair[0].(int64), Data: unhex(pair[1].(string))}
		}
		return v
	}
	t.Fatalf("no value in %s", c)
	return nil
}

func TestMessagePackSuite(t *testing.T) {
	var groups map[string][]map[string]json.RawMessage
	loadVectors(t, shareddata.Path(t, "msgpack/msgpack-test-suite.json"), json.Unmarshal, &groups)
	s, count := inMessagePack, 0
	for _, cases := range groups {
		for _, c := range cases {
			want := suiteValue(t, c)
			var listed []string
			for _, text := range fromJSON(t, c["msgpack"]).([]any) {
				data, loose := unhex(text.(string)), want
				if data[0] == 0xca || data[0] == 0xcb { // integers are listed as floats too
					loose = reflect.ValueOf(want).Convert(reflect.TypeFor[float64]()).Interface()
					s.reads(t, data, want)
				}
				if n, ok := want.(int64); ok {
					s.reads(t, data, big.NewInt(n))
					s.reads(t, data, float64(n))
				}
				s.passesVector(t, data, loose)
				listed = append(listed, string(data))
			}
			for _, writer := range []subject{s, s.canonical()} {
				if got := writer.marshal(t, want); !slices.Contains(listed, string(got)) {
					t.Errorf("Marshal(%v) = %x; want one of %x", want, got, listed)
				}
			}
			count += len(listed)
		}
	}
	if count != 233 {
		t.Errorf("%d encodings", count)
	}
}
