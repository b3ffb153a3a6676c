package profile

import (
	"strings"
	"testing"
)

func printed(t *testing.T, top int, stacks ...stack) string {
	t.Helper()
	r, err := analyse(cpuProfile(stacks...), false)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := r.Print(&out, top); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestPrint(t *testing.T) {
	got := printed(t, 2,
		stack{300, "main.list in /src/shop/api.go > encoding/json.Marshal"},
		stack{50, "main.list in /src/shop/api.go > encoding/json.Marshal > main.price.MarshalJSON"},
		stack{200, "main.\x1bc in /src/shop/db.go > encoding/json.Unmarshal"},
		stack{30, "main.save > encoding/gob.(*Encoder).Encode"},
		stack{20, "main.save > encoding/gob.(*Encoder).Encode > os.(*File).Write"},
		stack{100, "runtime.gcBgMarkWorker"},
		stack{300, "main.work"})
	const want = `CPU profile: 10.00 s of CPU time, 1000 samples.
Serialization is 58.0% of it.

   Total  Encode  Decode  Library
   50.0%   30.0%   20.0%  encoding/json
    3.0%    3.0%       -  encoding/gob
    5.0%    5.0%       -  your types' own marshal methods

   Total  Encode  Decode  Call site      In          Calls
   35.0%   35.0%       -  shop/api.go:1  main.list   json.Marshal
   20.0%       -   20.0%  shop/db.go:1   main.\x1bc  json.Unmarshal
    3.0%    3.0%       -  1 more, which -top shows

Not counted: 2.0% in the readers and writers that serializers call, and 10.0% in background garbage collection.

Verdict: switching is worth it. Kiln reads and writes the same format as encoding/json.
The most it could save is 50.0% of the CPU time (2.00 times the work per core).
A change of format would add 3.0% at most.
That is if Kiln took no time at all; at twice the present speed it would save 25.0%.
Less garbage would save some collection too: see an allocation profile for serialization's part in it.
To measure Kiln on your own data: kiln bench -type T -data FILE
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestVerdicts(t *testing.T) {
	for want, s := range map[string]stack{
		"switching is worth it":          {150, "encoding/xml.Marshal"},
		"mostly called by log/slog":      {500, "main.serve > log/slog.Info > encoding/json.Marshal"},
		"a small gain":                   {149, "encoding/xml.Marshal"},
		"The cost lies elsewhere":        {49, "encoding/xml.Marshal"},
		"measure first. sonic":           {500, "github.com/bytedance/sonic.Marshal"},
		"cannot stand in for protojson":  {500, "google.golang.org/protobuf/encoding/protojson.Marshal"},
		"same format as protobuf-go":     {500, "google.golang.org/protobuf/proto.Marshal"},
		"The cost is in marshal methods": {500, "encoding/json.Marshal > main.T.MarshalJSON"},
		"Kiln does this work already":    {500, kilnModule + "/json.Marshal"},
		"No serializer":                  {500, "main.idle"},
	} {
		if got := printed(t, 1, s, stack{1000 - s.samples, "main.work"}); !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
	if got := printed(t, 1, stack{99, "encoding/json.Marshal"}); !strings.Contains(got, "too few samples") {
		t.Errorf("99 samples gave:\n%s", got)
	}
}
