package kilnhttp

import (
	"net/http"
	"strconv"
)

// Write answers r with a status and with v, in the format that r's Accept header
// likes best, and sets Content-Type, Content-Length and Vary. A client that names
// none of the formats gets the first that it does not rule out by q=0.
//
// Its error is an [*Error]: 406 if all formats are ruled out, and 500 if v cannot
// be encoded. In both cases w is untouched, so [WriteError] can follow.
func Write(w http.ResponseWriter, r *http.Request, status int, v any) error {
	return Options{}.Write(w, r, status, v)
}

// Write is [Write] with these options.
func (o Options) Write(w http.ResponseWriter, r *http.Request, status int, v any) error {
	if status == http.StatusNoContent || status == http.StatusNotModified { // which have no body
		varyByAccept(w.Header())
		w.WriteHeader(status)
		return nil
	}
	offered, err := o.offered()
	if err != nil {
		return err
	}
	chosen, err := negotiate(r.Header, offered)
	if err != nil {
		return err
	}
	c, _, err := o.codec(chosen.format)
	if err != nil {
		return err
	}
	body, err := c.Marshal(v)
	if err != nil {
		return serverError(err)
	}

	header := w.Header()
	header.Set("Content-Type", chosen.mediaType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("X-Content-Type-Options", "nosniff")
	varyByAccept(header)
	w.WriteHeader(status)
	if _, err := w.Write(body); err != nil {
		return &Error{Status: http.StatusInternalServerError, Err: err, late: true}
	}
	return nil
}
