package kilnhttp_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/kilnhttp"
)

type point struct {
	X int `json:"x"`
}

// point{1} in each format.
const (
	inJSON        = `{"x":1}`
	inMessagePack = "\x81\xa1x\x01"
	inCBOR        = "\xa1\x61x\x01"
	inBinc        = "\x75\x45x\x90"
	inSimple      = "\xf1\x01\xd9\x01x\x08\x01"
)

// allFormats are the options of a server that lists every format.
var allFormats = kilnhttp.Options{Formats: []kilnhttp.Format{kilnhttp.JSON, kilnhttp.MessagePack, kilnhttp.CBOR, kilnhttp.Binc, kilnhttp.Simple}}

func post(contentType, body string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	r.Header.Set("Content-Type", contentType)
	return r
}

func TestReadByContentType(t *testing.T) {
	for contentType, body := range map[string]string{
		"application/json":                    inJSON,
		`Application/JSON; charset="UTF-8"`:   inJSON,
		"application/merge-patch+json; v=2":   inJSON,
		"application/msgpack":                 inMessagePack,
		"application/x-msgpack":               inMessagePack,
		"application/vnd.msgpack":             inMessagePack,
		"application/msgpack; charset=binary": inMessagePack,
		"application/cbor":                    inCBOR,
		"application/senml+cbor":              inCBOR,
		"application/x-binc":                  inBinc,
		"application/x-simple":                inSimple,
	} {
		var p point
		if err := allFormats.Read(post(contentType, body), &p); err != nil || p.X != 1 {
			t.Errorf("%s: got %v, %v", contentType, p, err)
		}
	}
}

type refusing struct{ err error }

func (r *refusing) UnmarshalJSON([]byte) error { return r.err }

func TestReadStatus(t *testing.T) {
	type badTag struct {
		X int `kiln:",requird"`
	}
	with := func(r *http.Request, change func(*http.Request)) *http.Request {
		change(r)
		return r
	}
	asJSON := func(body string) *http.Request { return post("application/json", body) }
	unreadable := io.NopCloser(iotest.ErrReader(errors.New("secret")))
	limited := func(l kiln.Limits) kilnhttp.Options { return kilnhttp.Options{Limits: l} }

	for _, c := range []struct {
		name    string
		options kilnhttp.Options
		r       *http.Request
		into    any
		status  int
		message string
	}{
		{name: "empty", r: asJSON(""), status: 400, message: "empty"},
		{name: "nil body", r: with(asJSON(""), func(r *http.Request) { r.Body = nil }), status: 400, message: "empty"},
		{name: "malformed", r: asJSON(`{"x":1,}`), status: 400, message: "line 1, column 8"},
		{name: "two values", r: asJSON(inJSON + inJSON), status: 400},
		{name: "mismatch", r: asJSON(`{"x":"1"}`), status: 400, message: "at x"},
		{name: "cut off", options: allFormats, r: post("application/cbor", inCBOR[:3]), status: 400},
		{name: "unreadable", r: with(asJSON(inJSON), func(r *http.Request) { r.Body = unreadable }), status: 400, message: "could not be read"},
		{name: "method's error", r: asJSON("1"), into: &refusing{errors.New("no")}, status: 400, message: "no"},
		{name: "method's status", r: asJSON("1"), into: &refusing{&kilnhttp.Error{Status: 422}}, status: 422},
		{name: "format's options", options: kilnhttp.Options{JSON: json.Options{DisallowUnknownFields: true}}, r: asJSON(`{"y":1}`), status: 400},

		{name: "at the limit", options: limited(kiln.Limits{MaxBytes: 7}), r: asJSON(inJSON), status: 200},
		{name: "claimed too long", r: with(asJSON(""), func(r *http.Request) { r.ContentLength, r.Body = 32<<20+1, unreadable }), status: 413, message: "33554432"},
		{name: "found too long", options: limited(kiln.Limits{MaxBytes: 6}), r: with(asJSON(inJSON), func(r *http.Request) { r.ContentLength = -1 }), status: 413},
		{name: "middleware's limit", r: with(asJSON(inJSON), func(r *http.Request) { r.Body = http.MaxBytesReader(nil, r.Body, 3) }), status: 413, message: "3 bytes"},
		{name: "format's limit", options: kilnhttp.Options{Limits: kiln.Limits{MaxBytes: 1}, JSON: json.Options{Limits: kiln.Limits{MaxBytes: 7}}}, r: asJSON(inJSON), status: 200},
		{name: "memory", options: limited(kiln.Limits{MaxMemory: 1000}), r: asJSON("[{},{}]"), into: new([]struct{ A [1000]int }), status: 413},
		{name: "depth", options: limited(kiln.Limits{MaxDepth: 1}), r: asJSON("[[]]"), into: new(any), status: 413},

		{name: "memory for a short body", r: asJSON("[" + strings.Repeat("{},", 100) + "{}]"), into: new([]struct{ A [1 << 17]byte }), status: 413, message: "MaxMemory"},

		{name: "not JSON", r: post("application/cbor", inCBOR), status: 415, message: "send one of application/json"},
		{name: "no type", r: post("", inJSON), status: 415, message: "no Content-Type"},
		{name: "text", options: allFormats, r: post("text/plain", inJSON), status: 415, message: "application/json, application/msgpack"},
		{name: "bad parameter", r: post("application/json; charset", inJSON), status: 415},
		{name: "charset", r: post("application/json; charset=utf-16", inJSON), status: 415, message: "utf-16"},
		{name: "gzip", r: with(asJSON(inJSON), func(r *http.Request) { r.Header.Set("Content-Encoding", "identity, gzip") }), status: 415, message: "gzip"},
		{name: "not offered", options: kilnhttp.Options{Formats: []kilnhttp.Format{kilnhttp.CBOR}}, r: asJSON(inJSON), status: 415},

		{name: "no pointer", r: asJSON(inJSON), into: point{}, status: 500},
		{name: "bad tag", options: allFormats, r: post("application/cbor", inCBOR), into: new(badTag), status: 500},
		{name: "bad limit", options: limited(kiln.Limits{MaxBytes: -1}), r: asJSON(inJSON), status: 500},
		{name: "bad format", options: kilnhttp.Options{Formats: []kilnhttp.Format{9}}, r: asJSON(inJSON), status: 500, message: "Format(9)"},
	} {
		if c.into == nil {
			c.into = new(point)
		}
		err := c.options.Read(c.r, c.into)
		if status := kilnhttp.Status(err); status != c.status || err != nil && !strings.Contains(err.Error(), c.message) {
			t.Errorf("%s: got %d, %v; want %d, %q", c.name, status, err, c.status, c.message)
		}
	}
}

func TestReadKeepsTheCause(t *testing.T) {
	err := kilnhttp.Read(post("application/json", `{"x":true}`), new(point))
	if cause, ok := errors.AsType[*kiln.Error](err); !ok || cause.Kind != kiln.KindTypeMismatch || cause.Path != "x" {
		t.Errorf("got %#v", cause)
	}
}
