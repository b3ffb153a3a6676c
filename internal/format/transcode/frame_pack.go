package transcode

import (
	"math"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
)

type packFramer struct {
	*streamer
	scanner format.Scanner
	head    format.Head // of the top-level value
}

// nextValue also reads the value's head. It leaves a flaw in that for frame to describe.
func (f *packFramer) nextValue() (bool, error) {
	for {
		var flaw format.Flaw
		f.head, flaw = f.From.Head(f.in.Unread(), 0)
		if flaw != format.CutOff {
			return true, nil
		}
		if more, err := f.fill(); !more {
			return err == nil && len(f.in.Unread()) > 0, err
		}
	}
}

func (f *packFramer) enterArray() (claimed int, ok bool) {
	if f.head.Kind != format.Array || f.head.Value > math.MaxInt {
		return 0, false
	}
	f.in.Consume(f.head.Next)
	return claimedBy(&f.head), true
}

func (f *packFramer) nextElement(array *container) (bool, error) {
	if array.count == array.claimed {
		return false, nil
	}
	if len(f.in.Unread()) == 0 {
		if more, err := f.fill(); err != nil {
			return false, err
		} else if !more {
			return false, f.locate(&kiln.Error{Kind: kiln.KindSyntax, Err: errOpenArray})
		}
	}
	if f.head.Open && f.in.Unread()[0] == format.Break {
		f.in.Consume(1)
		return false, nil
	}
	return true, nil
}

func (f *packFramer) frame(depth int) ([]byte, error) {
	f.scanner.Reset(f.From, 0, depth, f.symbols)
	for {
		end, flaw := f.scanner.Scan(f.in.Unread())
		if flaw == format.NoFlaw {
			return f.in.Unread()[:end], nil
		}
		if flaw == format.CutOff {
			if more, err := f.fill(); err != nil {
				return nil, err
			} else if more {
				continue
			}
		}
		return nil, f.locate(f.scanner.Error(f.in.Unread(), flaw))
	}
}
