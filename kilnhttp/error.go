package kilnhttp

import (
	"errors"
	"maps"
	"net/http"

	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// An Error is a failure together with the status that answers it. [Read] and
// [Write] return no other kind, and a handler can make its own for [WriteError].
type Error struct {
	Status int
	Err    error

	header http.Header // that belongs in the answer
	late   bool        // the response has already begun
}

func (e *Error) Error() string {
	if e.Err == nil {
		return http.StatusText(e.Status)
	}
	return e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

func serverError(err error) *Error { return &Error{Status: http.StatusInternalServerError, Err: err} }

// Status returns the status of the [Error] in err, 500 for any other error, and 200 for nil.
func Status(err error) int {
	if err == nil {
		return http.StatusOK
	}
	if e, ok := errors.AsType[*Error](err); ok && e.Status != 0 {
		return e.Status
	}
	return http.StatusInternalServerError
}

// WriteError answers with the [Status] of err, and with plain text that no
// browser takes for anything else. That is the error's message, cut to 2 KiB,
// if the client is at fault. Otherwise it is only the name of the status, so log err.
//
// It does nothing for nil, or for an error that came after [Write] had begun to send.
func WriteError(w http.ResponseWriter, err error) {
	e, ok := errors.AsType[*Error](err)
	if err == nil || ok && e.late {
		return
	}
	status := Status(err)
	message := http.StatusText(status)
	if ok && status < http.StatusInternalServerError {
		message = excerpt.Message(e.Error())
		maps.Copy(w.Header(), e.header.Clone())
	}
	if status == http.StatusNotAcceptable {
		varyByAccept(w.Header())
	}
	http.Error(w, message, status)
}
