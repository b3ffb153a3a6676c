package kilnhttp

import (
	"cmp"
	"net/http"
	"strconv"
)

// Write answers r with a status and with v, in the format that r's Accept header
// likes best, and sets Content-Type, Content-Length and Vary. A client that names
// none of the formats gets the first that it does not rule out by q=0. Statuses 204,
// 205 and 304 get no body. A value of over 64 MiB is encoded twice, to check it and to
// send it, and has no Content-Length.
//
// Its error is an [*Error]: 406 if all formats are ruled out, and 500 if v cannot
// be encoded. In both cases w is untouched, so [WriteError] can follow.
func Write(w http.ResponseWriter, r *http.Request, status int, v any) error {
	return Options{}.Write(w, r, status, v)
}

// Write is [Write] with these options.
func (o Options) Write(w http.ResponseWriter, r *http.Request, status int, v any) error {
	if status == http.StatusNoContent || status == http.StatusResetContent || status == http.StatusNotModified { // which have no body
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
	if !o.admits(chosen.format, v, forWriting) {
		chosen, err = negotiate(r.Header, o.narrow(offered, v, forWriting))
		if err != nil {
			return err
		}
	}
	c, err := o.codec(chosen.format)
	if err != nil {
		return err
	}
	var body draft
	if err := c.draft(&body, v); err != nil {
		return serverError(err)
	}

	header := w.Header()
	header.Set("Content-Type", chosen.mediaType)
	header.Set("X-Content-Type-Options", "nosniff")
	varyByAccept(header)
	if body.isHeld() {
		if chosen.format == JSON {
			body.dropLastByte()
		}
		header.Set("Content-Length", strconv.FormatInt(body.length, 10))
		w.WriteHeader(status)
		_, err = body.pieces.WriteTo(w)
	} else {
		header.Del("Content-Length") // since a marshal method need not write the same twice
		w.WriteHeader(status)
		err = c.encode(w, v)
	}
	if err != nil {
		return &Error{Status: http.StatusInternalServerError, Err: err, late: true}
	}
	return nil
}

// draft encodes v.
func (c codec) draft(body *draft, v any) error {
	err := c.encode(body, v)
	if err != nil && body.length > 0 && body.isHeld() {
		// An encoder that has let go of a piece cannot tell the path of an error.
		_, placed := c.options.Marshal(v)
		return cmp.Or(placed, err)
	}
	return err
}
