package json

import (
	"errors"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// A Reader holds the options for reading JSON.
type Reader struct {
	wire.DecodeOptions
	LineDelimited bool
	Workers       int

	errors *Errors
}

// start returns the position after a byte order mark. A stream's decoder passes that itself.
func (r *Reader) start(data []byte) int {
	if r.Transient || r.Delegate != nil { // json/v2 refuses the mark
		return 0
	}
	return syntax.SkipByteOrderMark(data)
}

// Decode reads data into the target of pointer.
func (r *Reader) Decode(data []byte, t *engine.Type, pointer any) (fault *call.Fault, complete bool) {
	d := wire.NewDecoder(data, t.Engine, &r.DecodeOptions)
	wire.Decoding(d).Arena.Outline = t.Outline
	end := t.DecodeThrough(d, syntax.SkipSpace(data, r.start(data)), pointer)
	doubtful := wire.HasDoubts(d)
	fault, complete = wire.Finish(d, end)
	if complete && r.RejectDuplicateKeys && (doubtful || fault != nil) {
		complete = r.checkKeys(data) == nil
	}
	return fault, complete
}

// Check returns what is wrong with data, whatever it is decoded into.
func (r Reader) Check(data []byte) error {
	if malformed := syntax.Check(data, r.start(data), r.MaxDepth); malformed != nil {
		return engine.Malformed(data, malformed)
	}
	if r.RejectInvalidUTF8 {
		if flaw := syntax.CheckText(data); flaw != nil {
			return engine.Malformed(data, flaw)
		}
	}
	if r.RejectDuplicateKeys {
		return r.checkKeys(data)
	}
	return nil
}

func (r *Reader) checkKeys(data []byte) error {
	if syntax.HasUniqueKeys(data) {
		return nil
	}
	at, key, fits := syntax.FindDuplicateKey(data, r.MaxMemory)
	if !fits {
		return &kiln.Error{Kind: kiln.KindLimit, Offset: int64(at), Err: errors.New("json: " + limit.Memory(r.MaxMemory))}
	}
	if at == syntax.Bad {
		return nil
	}
	path := syntax.PathTo(data[:syntax.SkipString(data, at)])
	return &kiln.Error{Kind: kiln.KindDuplicateKey, Offset: int64(at), Path: path, Err: errors.New(syntax.DuplicateKey(key))}
}

// describe returns the error for a fault in well-formed data.
func (Reader) describe(data []byte, t *engine.Type, fault *call.Fault) error {
	return engine.Describe(t, data, 0, fault)
}

// refuse returns the error for an unusable destination. As in encoding/json, malformed input outranks that.
func (r Reader) refuse(data []byte, t *engine.Type, v any) error {
	if err := r.Check(data); err != nil {
		return err
	}
	return engine.Unusable(t, v)
}

// finish gives an error its line and column, and its public type.
func (r Reader) finish(data []byte, err error) error {
	// The mark is a character, but takes no column.
	return r.errors.finish(err, data, place.Position{Columns: -min(r.start(data), 1)})
}

// CheckSyntax returns the finished error for data that is not one well-formed value.
func CheckSyntax(data []byte, errors *Errors) error {
	if malformed := syntax.Check(data, 0, limit.TextDepth); malformed != nil {
		return errors.finish(engine.Malformed(data, malformed), data, place.Position{})
	}
	return nil
}

// finish completes an error about data, which stands at origin in its stream.
func (e *Errors) finish(err error, data []byte, origin place.Position) error {
	if user, ok := err.(*core.UserError); ok {
		if user.Field != "" {
			e.AddField(user.Err, user.Struct, user.Field)
		}
		return user.Err
	}
	own := err.(*kiln.Error)
	if own.Kind != kiln.KindUsage {
		locate(own, data, origin)
	}
	if malformed, ok := own.Err.(*syntax.Error); ok {
		malformed.Read += origin.Offset
	}
	return e.Wrap(own)
}

// locate turns an error's offset in data into its place in the stream.
func locate(err *kiln.Error, data []byte, origin place.Position) {
	at := origin.After(data[:err.Offset])
	err.Offset, err.Line, err.Column = at.Offset, at.Lines+1, max(at.Columns, 0)+1
}
