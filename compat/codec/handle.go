package codec

import (
	"sync/atomic"
)

// A Handle is a format with its options: a *MsgpackHandle, *CborHandle, *JsonHandle,
// *BincHandle or *SimpleHandle. It must not be changed while a call is using it.
type Handle interface {
	// Name returns that of the format, in lower case.
	Name() string

	basic() *BasicHandle
	own() ownOptions
	newBackend(*settings) (backend, error)
}

// BasicHandle holds what all Handles have.
type BasicHandle struct {
	// TypeInfos name the struct tags to read. The default is codec, and then json.
	TypeInfos *TypeInfos

	DecodeOptions
	EncodeOptions
	RPCOptions

	// TimeNotBuiltin treats time.Time like any other type: by an extension, or by its marshal methods.
	TimeNotBuiltin bool
	// ExplicitRelease has no effect, as in go-codec.
	ExplicitRelease bool

	registered *registrations
	last       atomic.Value // a *config; an atomic.Pointer would have vet forbid copying a Handle
}

// TimeBuiltin reports whether times have the format's own form.
func (h *BasicHandle) TimeBuiltin() bool { return !h.TimeNotBuiltin }

func (h *BasicHandle) basic() *BasicHandle { return h }

// ownOptions are those that only one format has.
type ownOptions struct {
	noFixedNum, writeExt, positiveIntUnsigned         bool
	indefiniteLength, timeRFC3339, skipUnexpectedTags bool
	asSymbols                                         uint8
	encZeroValuesAsNil                                bool

	indent                                                                  int8
	integerAsString                                                         byte
	htmlCharsAsIs, preferFloat, termWhitespace, mapKeyAsString, rawBytesExt bool
}
