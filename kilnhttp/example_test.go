package kilnhttp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/kilnhttp"
)

func Example() {
	type Order struct {
		ID int `json:"id"`
	}
	create := func(w http.ResponseWriter, r *http.Request) {
		var order Order
		if err := kilnhttp.Read(r, &order); err != nil {
			kilnhttp.WriteError(w, err)
			return
		}
		if err := kilnhttp.Write(w, r, http.StatusCreated, &order); err != nil {
			kilnhttp.WriteError(w, err)
		}
	}

	r := httptest.NewRequest(http.MethodPost, "/orders", strings.NewReader(`{"id": 7}`))
	r.Header.Set("Content-Type", "application/json")
	w := httptest.NewRecorder()
	create(w, r)
	fmt.Printf("%d %s %s\n", w.Code, w.Header().Get("Content-Type"), w.Body)
	// Output: 201 application/json {"id":7}
}

func ExampleOptions() {
	api := kilnhttp.Options{
		Limits:  kiln.Limits{MaxBytes: 8},
		Formats: []kilnhttp.Format{kilnhttp.JSON, kilnhttp.CBOR},
	}
	for _, contentType := range []string{"application/json", "application/msgpack"} {
		r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`[1, 2, 3, 4]`))
		r.Header.Set("Content-Type", contentType)
		var numbers []int
		err := api.Read(r, &numbers)
		fmt.Println(kilnhttp.Status(err), err)
	}
	// Output:
	// 413 the body is longer than Limits.MaxBytes (8 bytes)
	// 415 the Content-Type "application/msgpack" is not supported; send one of application/json, application/cbor
}
