//go:build go1.27 && goexperiment.jsonv2

package kilnhttp_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json/v2"
	"github.com/kiln/kiln/kilnhttp"
)

func TestReadByJSONv2(t *testing.T) {
	type order struct {
		ID    int      `json:"id"`
		Items []string `json:"items"`

		Wait time.Duration
	}
	for _, c := range []struct {
		body    string
		options kilnhttp.Options
		status  int
		id      int
	}{
		{`{"id":1,"ID":2}`, kilnhttp.Options{JSONv2: json.DefaultOptionsV2()}, http.StatusOK, 1},
		{`{"id":1,"id":2}`, kilnhttp.Options{JSONv2: json.DefaultOptionsV2()}, http.StatusBadRequest, 0},
		{`{"Wait":1}`, kilnhttp.Options{JSONv2: json.DefaultOptionsV2()}, http.StatusInternalServerError, 0},
		{`{"id":"1"}`, kilnhttp.Options{JSONv2: json.DefaultOptionsV2()}, http.StatusBadRequest, 0},
		{`{"other":1}`, kilnhttp.Options{JSONv2: json.RejectUnknownMembers(true)}, http.StatusBadRequest, 0},
		{`{"items":[]}`, kilnhttp.Options{JSONv2: json.DefaultOptionsV2(), Limits: kiln.Limits{MaxDepth: 1}}, http.StatusRequestEntityTooLarge, 0},
		{`{"id":"1"}`, kilnhttp.Options{JSONv2: json.StringifyNumbers(true)}, http.StatusInternalServerError, 0},
	} {
		r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(c.body))
		r.Header.Set("Content-Type", "application/json")
		var got order
		if err := c.options.Read(r, &got); kilnhttp.Status(err) != c.status || got.ID != c.id {
			t.Errorf("%s gives %+v, status %d, %v; want ID %d and status %d", c.body, got, kilnhttp.Status(err), err, c.id, c.status)
		}
	}
}

func TestWriteByJSONv2(t *testing.T) {
	type answer struct {
		Text  []string
		Hosts map[netip.Addr]int
	}
	long := strings.Split(strings.Repeat("<tag>,", 30_000), ",")
	options := kilnhttp.Options{JSONv2: json.Deterministic(true)}
	for n, v := range []answer{{}, {Text: long}, {long, map[netip.Addr]int{netip.IPv6Loopback(): 1}}, {Text: append(long, "\xff")}} {
		w := httptest.NewRecorder()
		err := options.Write(w, httptest.NewRequest(http.MethodGet, "/", nil), http.StatusOK, v)
		want, wantErr := json.Marshal(v)
		if w.Body.String() != string(want) || (err == nil) != (wantErr == nil) || err != nil && err.Error() != wantErr.Error() {
			t.Errorf("answer %d: got %.80q, %v; want %.80q, %v", n, w.Body, err, want, wantErr)
		}
	}
}
