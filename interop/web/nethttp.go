package web

import (
	"log"
	"net/http"

	"github.com/kiln/kiln/kilnhttp"
)

var api = kilnhttp.Options{Formats: []kilnhttp.Format{kilnhttp.JSON, kilnhttp.MessagePack, kilnhttp.CBOR}}

// NewMux returns a handler that reads and writes three formats.
func NewMux() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		if err := acceptOrder(w, r); err != nil {
			if kilnhttp.Status(err) >= http.StatusInternalServerError {
				log.Print(err)
			}
			kilnhttp.WriteError(w, err)
		}
	})
	return mux
}

func acceptOrder(w http.ResponseWriter, r *http.Request) error {
	var order Order
	if err := api.Read(r, &order); err != nil {
		return err
	}
	order.Accepted = true
	return api.Write(w, r, http.StatusCreated, &order)
}
