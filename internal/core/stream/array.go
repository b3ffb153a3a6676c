package stream

import (
	"io"
	"iter"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/place"
)

// pieceSize is the output from which an array's items are sent.
const pieceSize = 32 << 10

// An ArrayFormat encodes an array whose length is not known in advance.
type ArrayFormat interface {
	// InPieces reports whether output can be sent before the end is known.
	InPieces() bool
	// AppendItem appends the target of pointer, which is the trail's record, and what must come before it.
	AppendItem(dst []byte, pointer any, trail *Trail) ([]byte, error)
	// Finish completes the output that has not been sent, of an array of count items.
	Finish(rest []byte, count int64) ([]byte, error)
}

// WriteArray writes items as one array. After an encodeErr nothing has been
// written. After a writeErr, which may be an item's, the stream is broken.
func WriteArray[T any](w io.Writer, f ArrayFormat, items iter.Seq[T]) (encodeErr, writeErr error) {
	var (
		item   T
		output []byte
		sent   bool
		err    error
	)
	trail := Trail{Steps: make([]place.Step, 1)}
	for item = range items {
		trail.Steps[0].Index = int(trail.Record)
		trail.Record++
		output, err = f.AppendItem(output, &item, &trail)
		if err != nil {
			break
		}
		if len(output) >= pieceSize && f.InPieces() {
			if err := call.Write(w, output); err != nil {
				return nil, err
			}
			output, sent = output[:0], true
		}
	}
	if err == nil {
		output, err = f.Finish(output, trail.Record)
	}
	if err == nil {
		err = call.Write(w, output)
	} else if !sent {
		return err, nil
	}
	return nil, err
}
