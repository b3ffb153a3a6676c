package profile

import (
	"slices"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"
)

// A stack is some CPU samples. Its frames are joined by " > ", callers first; a file may follow a name after " in ".
type stack struct {
	samples int64
	frames  string
}

func cpuProfile(stacks ...stack) *pprof.Profile {
	const period = 10_000_000
	p := &pprof.Profile{
		SampleType: []*pprof.ValueType{{Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"}},
		Period:     period,
	}
	for _, s := range stacks {
		sample := &pprof.Sample{Value: []int64{s.samples, s.samples * period}}
		for i, text := range slices.Backward(strings.Split(s.frames, " > ")) {
			name, file, _ := strings.Cut(text, " in ")
			id := uint64(len(p.Function) + 1)
			f := &pprof.Function{ID: id, Name: name, Filename: file}
			location := &pprof.Location{ID: id, Line: []pprof.Line{{Function: f, Line: int64(i + 1)}}}
			p.Function, p.Location, sample.Location = append(p.Function, f), append(p.Location, location), append(sample.Location, location)
		}
		p.Sample = append(p.Sample, sample)
	}
	return p
}

func framesOf(text string) []frame {
	p := cpuProfile(stack{1, text})
	return describeFunctions(p).appendStack(nil, p.Sample[0])
}

func TestCharges(t *testing.T) {
	const k = kilnModule
	for _, c := range []struct{ want, frames string }{
		{"encoding/json decode", "main.f > encoding/json.Unmarshal > reflect.Value.Set > runtime.mallocgc > runtime.gcAssistAlloc"},
		{"encoding/json encode", "main.f > encoding/json.Marshal > time.Time.MarshalJSON"},
		{"encoding/json encode", "main.f > encoding/json.Marshal > encoding/base64.(*encoder).Write > bytes.(*Buffer).Write"},
		{"encoding/json", "main.f > encoding/json.Valid"},
		{"encoding/json/v2 decode", "main.f > encoding/json/v2.Unmarshal > encoding/json/internal/jsonwire.ConsumeString"},
		{"Kiln decode", "main.f > github.com/kiln/kiln/json/v2.Unmarshal > encoding/json/v2.Unmarshal"},
		{"encoding/json decode", "main.f > encoding/json.Unmarshal > encoding/json/v2.Unmarshal"},
		{"YAML decode", "main.f > sigs.k8s.io/yaml.Unmarshal > encoding/json.Marshal"},
		{"YAML decode", "main.f > gopkg.in/yaml%2ev3.Unmarshal"},
		{"jsoniter encode", "main.f > shop/vendor/github.com/json-iterator/go.Marshal > github.com/modern-go/reflect2.TypeOf"},
		{"protojson encode", "main.f > google.golang.org/protobuf/encoding/protojson.Marshal > google.golang.org/protobuf/internal/impl.(*messageState).Range"},
		{"collector", "runtime.gcBgMarkWorker > runtime.gcDrain"},

		// A library that a method or generated code brings in answers for itself.
		{"goccy/go-json decode", "main.f > encoding/json.Unmarshal > main.(*T).UnmarshalJSON > github.com/goccy/go-json.Marshal"},
		{"easyjson encode", "main.f > encoding/json.Marshal > shop.T.MarshalJSON in t_easyjson.go > shop.easyjson6a975c40EncodeShop"},
		{"Kiln decode", "main.f > encoding/json.Unmarshal > shop.(*T).UnmarshalJSON in shop_kiln.go > " + k + "/json.Unmarshal"},
		{"Kiln encode", k + "/compat/easyjson.Marshal > shop.T.MarshalEasyJSON in t_easyjson.go"},
		{"tinylib/msgp decode", "main.f > shop.(*T).UnmarshalMsg in t_gen.go > runtime.makeslice"},
		{"vtprotobuf or gogo/protobuf encode", "main.f > shop.(*T).MarshalToSizedBufferVT in t_vtproto.pb.go"},
		{"protobuf-go decode", "main.f > google.golang.org/protobuf/proto.Unmarshal"},
		{"Kiln decode", "main.f > github.com/kiln/kiln/protobuf.(*GRPCCodec).Unmarshal > shop.protobufDecodeT_1 in shop_kiln.go > google.golang.org/protobuf/proto.Unmarshal"},
		{"marshaler decode", "encoding/json.Unmarshal > github.com/google/uuid.(*UUID).UnmarshalText > github.com/google/uuid.Parse"},
		{"marshaler encode", "encoding/json.Marshal > main.T.MarshalJSON > crypto/sha256.(*Digest).Write"},

		{"transfer", "encoding/json.(*Decoder).Decode > bufio.(*Reader).Read > os.(*File).Read > syscall.read"},
		{"transfer", "encoding/json.(*Encoder).Encode > main.(*logged).Write"},
		{"other work", "main.f > github.com/tidwall/gjson.Result.ForEach > main.f.func1 > strings.ToUpper"},
		{"encoding/xml encode", "main.f > " + k + "/json.Values[...].func1 > main.f-range1 > encoding/xml.Marshal"},

		// Names that only look like serialization.
		{"other work", "crypto/md5.block > encoding/binary.littleEndian.Uint32"},
		{"other work", "main.f > shop.(*T).GetName in t.pb.go"},
		{"other work", "main.f > google.golang.org/protobuf/proto.Clone"},
		{"other work", "main.f > encoding/jsonish.Marshal"},
		{"other work", "runtime.doInit > encoding/gob.init.0"},
		{"other work", "main.Map[go.shape.struct { X encoding/json.Number }]"},
		{"other work", k + "/examples/eventlog.record"},
	} {
		if got := describe(chargeOf(framesOf(c.frames))); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.frames, got, c.want)
		}
	}
}

func TestPlaces(t *testing.T) {
	const gin = "github.com/gin-gonic/gin.(*Context).JSON in /go/pkg/mod/github.com/gin-gonic/gin@v1.10.0/context.go"
	for frames, want := range map[string]Place{
		"main.main > shop/api.list in api.go > " + gin + " > encoding/json.Marshal": {
			Function: "api.list", File: "api.go", Line: 2, Callee: "gin.(*Context).JSON"},
		"main.f in f.go > encoding/json.Marshal > main.T.MarshalJSON > encoding/json.Marshal": {
			Function: "main.f", File: "f.go", Line: 1, Callee: "json.Marshal"},
		"net/http.(*conn).serve > expvar.Func.String in expvar.go > encoding/json.Marshal": {
			Function: "expvar.Func.String", File: "expvar.go", Line: 2, Callee: "json.Marshal", Dependency: true},
		// The iterator is named after main, into which its maker was inlined.
		"main.f in app/f.go > main.f.Values[...].func1 in k/json/values.go > " + kilnModule + "/json.Unmarshal in k/json/json.go": {
			Function: "main.f", File: "app/f.go", Line: 1, Callee: "json.Values"},
		"encoding/json.(*decodeState).object > encoding/json.(*decodeState).value": {},
	} {
		stack := framesOf(frames)
		if got := placeOf(stack, chargeOf(stack).entry); got != want {
			t.Errorf("%s\n got %+v\nwant %+v", frames, got, want)
		}
	}
}
