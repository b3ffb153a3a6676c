package kilnhttp_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kiln/kiln/kilnhttp"
)

func get(accept string) *http.Request {
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header.Set("Accept", accept)
	return r
}

func TestWriteByAccept(t *testing.T) {
	for _, c := range []struct{ accept, contentType, body string }{
		{"", "application/json", inJSON},
		{"*/*", "application/json", inJSON},
		{"text/html", "application/json", inJSON},
		{"text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8", "application/json", inJSON},
		{"application/x-msgpack", "application/x-msgpack", inMessagePack},
		{"APPLICATION/CBOR", "application/cbor", inCBOR},
		{"application/x-binc", "application/x-binc", inBinc},
		{"application/x-simple", "application/x-simple", inSimple},
		{"*/*, application/cbor", "application/cbor", inCBOR},
		{"application/cbor, application/json", "application/json", inJSON},
		{"application/json;q=0.5, application/cbor;q=0.6", "application/cbor", inCBOR},
		{"application/json;q=0.1, application/*", "application/msgpack", inMessagePack},
		{"application/json;q=0", "application/msgpack", inMessagePack},
		{"application/*;q=0, application/cbor;q=0.1", "application/cbor", inCBOR},
		{"application/senml+cbor", "application/cbor", inCBOR},
		{"application/ld+json;q=0.9, */*", "application/json", inJSON},
		{"application/ld+json;q=0.9, application/cbor;q=0.5", "application/json", inJSON},
		{"application/problem+json;q=0", "application/json", inJSON},
		{"application/cbor;q=high, application/msgpack;q=2, ;,", "application/json", inJSON},
		{`text/x;list="a\",application/cbor,b"`, "application/json", inJSON},
	} {
		w := httptest.NewRecorder()
		err := allFormats.Write(w, get(c.accept), http.StatusCreated, point{1})
		h := w.Header()
		if err != nil || w.Code != http.StatusCreated || w.Body.String() != c.body ||
			h.Get("Content-Type") != c.contentType || h.Get("Content-Length") != strconv.Itoa(len(c.body)) || h.Get("Vary") != "Accept" {
			t.Errorf("Accept %s: got %d %v %q, %v; want %s", c.accept, w.Code, h, w.Body, err, c.contentType)
		}
	}
}

func TestWriteSendsNothingOnFailure(t *testing.T) {
	for accept, status := range map[string]int{"application/json": 500, "text/html, */*;q=0": 406} {
		w := httptest.NewRecorder()
		err := kilnhttp.Write(w, get(accept), http.StatusOK, []float64{1, math.NaN()})
		if len(w.Header()) > 0 || w.Body.Len() > 0 {
			t.Errorf("Accept %s: sent %v %q", accept, w.Header(), w.Body)
		}
		kilnhttp.WriteError(w, err)
		if w.Code != status {
			t.Errorf("Accept %s: got %d, %v; want %d", accept, w.Code, err, status)
		}
	}
}

func TestWriteAddsToVary(t *testing.T) {
	for before, want := range map[string][]string{"Accept-Encoding": {"Accept-Encoding", "Accept"}, "Origin, accept": {"Origin, accept"}} {
		w := httptest.NewRecorder()
		w.Header().Set("Vary", before)
		if err := kilnhttp.Write(w, get(""), http.StatusOK, 1); err != nil || !slices.Equal(w.Header()["Vary"], want) {
			t.Errorf("got %q, %v; want %q", w.Header()["Vary"], err, want)
		}
	}
}

func TestWriteOnlyJSONByDefault(t *testing.T) {
	for _, accept := range []string{"application/cbor", "application/msgpack, */*;q=0.1", "application/ld+json;q=0.9, */*"} {
		w := httptest.NewRecorder()
		if err := kilnhttp.Write(w, get(accept), http.StatusOK, point{1}); err != nil || w.Body.String() != inJSON {
			t.Errorf("Accept %s: got %q, %v", accept, w.Body, err)
		}
	}
}

func TestWriteNoContent(t *testing.T) {
	for _, status := range []int{http.StatusNoContent, http.StatusResetContent, http.StatusNotModified} {
		w := httptest.NewRecorder()
		if err := kilnhttp.Write(w, get(""), status, point{1}); err != nil || w.Code != status || w.Body.Len() > 0 {
			t.Errorf("got %d %q, %v; want %d", w.Code, w.Body, err, status)
		}
	}
}

func TestWriteLongAnswers(t *testing.T) {
	line := strings.Repeat("x", 1<<20-len(`"",`))
	for lines, hasLength := range map[int]bool{3: true, 65: false} {
		if testing.Short() && !hasLength {
			continue
		}
		w := httptest.NewRecorder()
		err := kilnhttp.Write(w, get(""), http.StatusOK, slices.Repeat([]string{line}, lines))
		body := bytes.TrimSpace(w.Body.Bytes())
		if err != nil || len(body) != lines<<20+1 || !json.Valid(body) || hasLength != (w.Header().Get("Content-Length") == strconv.Itoa(w.Body.Len())) {
			t.Errorf("%d lines: got %d bytes, %v, %v", lines, w.Body.Len(), w.Header(), err)
		}

		w = httptest.NewRecorder()
		err = kilnhttp.Write(w, get(""), http.StatusOK, append(slices.Repeat([]any{line}, lines), math.NaN()))
		if kilnhttp.Status(err) != 500 || w.Body.Len() > 0 || hasLength && !strings.Contains(err.Error(), "at [3]") {
			t.Errorf("%d lines and NaN: sent %d bytes, %v", lines, w.Body.Len(), err)
		}
	}
}

func TestWriteErrorIsShort(t *testing.T) {
	for _, err := range []error{
		kilnhttp.Read(post("application/json", strings.Repeat("9", 1<<20)), new(int)),
		&kilnhttp.Error{Status: 422, Err: errors.New(strings.Repeat("9", 1<<20))},
	} {
		w := httptest.NewRecorder()
		kilnhttp.WriteError(w, err)
		if w.Code/100 != 4 || w.Body.Len() > 1<<10 {
			t.Errorf("got %d and %d bytes", w.Code, w.Body.Len())
		}
	}
}

// A closedWriter is a connection that the client has left.
type closedWriter struct {
	http.ResponseWriter
	writes int
}

func (w *closedWriter) Write([]byte) (int, error) {
	w.writes++
	return 0, io.ErrClosedPipe
}

func TestNoSecondAnswerAfterBrokenConnection(t *testing.T) {
	w := &closedWriter{ResponseWriter: httptest.NewRecorder()}
	err := kilnhttp.Write(w, get(""), http.StatusOK, 1)
	kilnhttp.WriteError(w, err)
	if !errors.Is(err, io.ErrClosedPipe) || w.writes != 1 {
		t.Errorf("got %v after %d writes", err, w.writes)
	}
}

func TestWriteError(t *testing.T) {
	for _, c := range []struct {
		err          error
		status       int
		body, accept string
	}{
		{errors.New("secret"), 500, "Internal Server Error\n", ""},
		{kilnhttp.Read(post("application/json", inJSON), nil), 500, "Internal Server Error\n", ""},
		{fmt.Errorf("secret: %w", &kilnhttp.Error{Status: 409, Err: errors.New("<b>taken</b>")}), 409, "<b>taken</b>\n", ""},
		{kilnhttp.Options{Formats: []kilnhttp.Format{kilnhttp.CBOR}}.Read(post("", ""), nil), 415, "the request has no", "application/cbor"},
	} {
		w := httptest.NewRecorder()
		kilnhttp.WriteError(w, c.err)
		h := w.Header()
		if w.Code != c.status || !strings.HasPrefix(w.Body.String(), c.body) || h.Get("Accept") != c.accept ||
			h.Get("Content-Type") != "text/plain; charset=utf-8" || h.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%v: got %d %v %q", c.err, w.Code, h, w.Body)
		}
	}
}
