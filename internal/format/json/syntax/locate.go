package syntax

import "github.com/kiln/kiln/internal/core/place"

// Locate returns the steps to the value that is being read where b ends. b
// must be the start of a well-formed text. Errors get their paths this way,
// so that no path is kept while all goes well.
func Locate(b []byte) []place.Step {
	type frame struct {
		container        int
		index            int
		keyStart, keyEnd int // the end is 0 until the current member's key is complete
	}
	var open []frame
	for i := 0; i < len(b); i++ {
		switch c := b[i]; {
		case c == '{' || c == '[':
			open = append(open, frame{container: i, keyStart: i + 1})
		case len(open) == 0:
			if c == '"' {
				return nil
			}
		case c == '}' || c == ']':
			open = open[:len(open)-1]
		case c == ',':
			top := &open[len(open)-1]
			top.index, top.keyStart, top.keyEnd = top.index+1, i+1, 0
		case c == ':':
			if top := &open[len(open)-1]; top.keyEnd == 0 { // the key is no string
				top.keyStart, top.keyEnd = SkipSpace(b, top.keyStart), i
			}
		case c == '"':
			end := SkipString(b, i)
			if end == Bad {
				end = len(b)
			} else if top := &open[len(open)-1]; top.keyEnd == 0 {
				top.keyStart, top.keyEnd = i, end
			}
			i = end - 1
		}
	}

	var steps []place.Step
	for _, f := range open {
		switch {
		case b[f.container] == '[':
			steps = append(steps, place.Step{Index: f.index, Container: f.container})
		case f.keyEnd != 0:
			key := b[f.keyStart:f.keyEnd]
			if At(key, 0) == '"' {
				key = Excerpt(key)
			}
			steps = append(steps, place.Step{Key: string(key), IsKey: true, Container: f.container})
		}
	}
	return steps
}

// PathTo spells the steps that Locate returns.
func PathTo(b []byte) string { return place.Path(Locate(b)) }
