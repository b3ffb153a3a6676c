package kilnhttp

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/kiln/kiln"
)

// Read decodes a request's body, which must be one value, into v. Its error is
// an [*Error] with one of these statuses:
//
//   - 400 for a body that is empty, malformed or does not fit v, or holds what JSON could not write back
//   - 413 for one that passes a limit
//   - 415 for a Content-Type that is missing or not offered for v, a charset other than UTF-8, or a Content-Encoding
//   - 500 for a mistake of the server's, such as a bad tag
func Read(r *http.Request, v any) error { return Options{}.Read(r, v) }

// Read is [Read] with these options.
func (o Options) Read(r *http.Request, v any) error {
	offered, err := o.offered()
	if err != nil {
		return err
	}
	f, err := formatOfBody(r.Header, o.narrow(offered, v, forReading))
	if err != nil {
		return err
	}
	if err := checkEncoding(r.Header); err != nil {
		return err
	}
	c, err := o.codec(f)
	if err != nil {
		return err
	}
	body, err := readBody(r, c.limits.MaxBytes)
	if err != nil {
		return err
	}
	c.limits.MaxMemory = cmp.Or(c.limits.MaxMemory, defaultMemory(len(body)))
	err = c.options.Unmarshal(body, v)
	if err == nil && f != JSON {
		err = o.guard(f).vet(v)
	}
	if err != nil {
		return &Error{Status: statusOfDecoding(err), Err: err}
	}
	return nil
}

// formatOfBody takes nothing for JSON by default: a page on another site can
// make a browser send a body with no type, or as text or a form, without asking first.
func formatOfBody(header http.Header, offered []Format) (Format, error) {
	contentType := header.Get("Content-Type")
	mediaType, parameters, err := mime.ParseMediaType(contentType)
	i := slices.IndexFunc(offered, func(f Format) bool { return f.isNamed(mediaType) || f.underlies(mediaType) })
	switch {
	case contentType == "":
		err = fmt.Errorf("the request has no Content-Type; send one of %s", listMediaTypes(offered))
	case err != nil || i < 0:
		err = fmt.Errorf("the Content-Type %.100q is not supported; send one of %s", contentType, listMediaTypes(offered))
	case !fitsCharset(offered[i], parameters["charset"]):
		err = fmt.Errorf("the charset %.40q is not supported; send UTF-8", parameters["charset"])
	default:
		return offered[i], nil
	}
	return 0, &Error{Status: http.StatusUnsupportedMediaType, Err: err, header: http.Header{"Accept": {listMediaTypes(offered)}}}
}

func fitsCharset(f Format, charset string) bool {
	switch strings.ToLower(charset) {
	case "", "utf-8", "utf8", "us-ascii":
		return true
	case "binary":
		return f != JSON
	}
	return false
}

func checkEncoding(header http.Header) error {
	for _, coding := range listedIn(header, "Content-Encoding") {
		if !strings.EqualFold(coding, "identity") {
			err := fmt.Errorf("the Content-Encoding %.40q is not supported; send the body as it is", coding)
			return &Error{Status: http.StatusUnsupportedMediaType, Err: err, header: http.Header{"Accept-Encoding": {"identity"}}}
		}
	}
	return nil
}

// readBody reserves no memory for what Content-Length only claims.
func readBody(r *http.Request, maxBytes int64) (body []byte, err error) {
	if r.ContentLength > maxBytes {
		return nil, tooLong(maxBytes)
	}
	if r.Body != nil {
		body, err = io.ReadAll(http.MaxBytesReader(nil, r.Body, maxBytes))
	}
	if passed, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLong(passed.Limit)
	}
	switch {
	case err != nil:
		return nil, &Error{Status: http.StatusBadRequest, Err: unreadableError{err}}
	case len(body) == 0:
		return nil, &Error{Status: http.StatusBadRequest, Err: &kiln.Error{Kind: kiln.KindSyntax, Err: errors.New("the body is empty")}}
	}
	return body, nil
}

// An unreadableError keeps its cause out of the answer, since that may name the server's own addresses.
type unreadableError struct{ cause error }

func (unreadableError) Error() string   { return "the body could not be read to its end" }
func (e unreadableError) Unwrap() error { return e.cause }

func tooLong(maxBytes int64) error {
	err := &kiln.Error{Kind: kiln.KindLimit, Err: fmt.Errorf("the body is longer than Limits.MaxBytes (%d bytes)", maxBytes)}
	return &Error{Status: http.StatusRequestEntityTooLarge, Err: err}
}

// statusOfDecoding blames the client for an error from a type's own unmarshal method, unless that has a status.
func statusOfDecoding(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return Status(e)
	}
	if e, ok := errors.AsType[*kiln.Error](err); ok {
		switch e.Kind {
		case kiln.KindLimit:
			return http.StatusRequestEntityTooLarge
		case kiln.KindUsage, kiln.KindUnsupported, kiln.KindMarshaler:
			return http.StatusInternalServerError
		}
	}
	return http.StatusBadRequest
}
