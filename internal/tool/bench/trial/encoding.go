package trial

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/format/catalog"
)

// This file finds out whether a library that cannot read its message back has still written all the data.
// If so, it has done the work of the others, and it is fair to time its encoding.

// judgeEncoding takes the verdict on a round trip whose message was written, and returns a better one if there is any.
func (t *trial) judgeEncoding(l Library, it item, message []byte, failed verdict) verdict {
	if reader, ok := t.kilnLibraries[l.Format]; ok && reader.Name != l.Name {
		if read := readBack(reader, message, it.pointer); read.status == Timed {
			return verdict{EncodesOnly, fmt.Errorf("%s reads its output, but it does not: %w", reader.Name, failed.reason), read.changes}
		}
	}
	if f := catalog.Named(l.Format); f == nil || f.Family != "json" && f.Family != "pack" {
		return failed // elsewhere a value's size depends on its place
	}
	rest, err := t.decode(it.Sample)
	if err != nil {
		return failed
	}
	variants := takeVariants(rest)
	if len(variants) == 0 {
		return failed
	}
	return judgeParts(l, len(message), rest, variants)
}

// judgeParts takes each variant, and the rest of the value, through a round trip of its own.
// The size of the whole message then shows whether it holds them all.
func judgeParts(l Library, wholeSize int, rest any, variants []variant) verdict {
	const longestNull = len("null")
	message, all := roundTrip(l, rest, rest)
	if all.status != Timed {
		return all
	}
	leastSize := len(message)
	for _, v := range variants {
		message, part := roundTrip(l, v.pointer, v.pointer)
		if part.status != Timed {
			part.reason = fmt.Errorf("in a %v, %w", reflect.TypeOf(v.pointer).Elem(), part.reason)
			return part
		}
		all.changes = append(all.changes, part.changes...)
		leastSize += len(message) - longestNull
	}
	if wholeSize < leastSize {
		return verdict{status: Loses, reason: fmt.Errorf("it leaves out what an interface such as %v holds", variants[0].holder)}
	}
	all.status = EncodesOnly
	all.reason = fmt.Errorf("the output has all the data but does not say which type a %v holds, so it is shorter and cannot be read back", variants[0].holder)
	return all
}
