package syntax

import (
	"math"

	"github.com/kiln/kiln/internal/place"
)

// A level is an open element, and a count of its children so far by name.
type level struct {
	name     string
	index    int // among its siblings of that name
	children map[string]int
}

// Locate returns the steps from the outermost element to the value at a position,
// and where that value starts. The position is that of an attribute, or lies in
// an element's content; the end of a start tag stands for its element.
func Locate(b []byte, position int) (steps []place.Step, start int) {
	levels, start := walk(b, position)
	steps = stepsOf(levels)
	if start < position && b[position-1] != '>' {
		if local, end := Name(b, position); end != Bad {
			return append(steps, place.Step{Key: "@" + string(b[local:end]), IsKey: true}), position
		}
	}
	return steps, start
}

// LocateOutput returns the steps to an element or "@attribute" that was to follow
// some output, or to the end of that if name is empty. inTag says that the last tag is unfinished.
func LocateOutput(output []byte, inTag bool, name string) []place.Step {
	b := output[:len(output):len(output)]
	if inTag {
		b = append(b, '>')
	}
	levels, _ := walk(b, len(b))
	if name != "" {
		levels = enter(levels, name)
	}
	return stepsOf(levels)
}

// walk returns the levels that are open at a position, after one for the document,
// and the start of the tag that reaches the position, or else the position.
func walk(b []byte, position int) (levels []level, start int) {
	c, levels := Checker{MaxDepth: math.MaxInt}, []level{{}}
	for i := 0; i < position; {
		p := c.Step(b, i)
		switch {
		case p.End == Bad:
			return levels, position
		case p.Kind == EndToken:
			levels = levels[:len(levels)-1]
		case p.Kind == StartToken:
			if levels = enter(levels, string(b[p.Local:p.NameEnd])); p.End >= position {
				return levels, i
			} else if p.Empty {
				levels = levels[:len(levels)-1]
			}
		}
		i = p.End
	}
	return levels, position
}

func enter(levels []level, name string) []level {
	parent := &levels[len(levels)-1]
	if parent.children == nil {
		parent.children = map[string]int{}
	}
	parent.children[name]++
	return append(levels, level{name: name, index: parent.children[name] - 1})
}

// stepsOf leaves out the outermost element, and the index of the first of a name.
func stepsOf(levels []level) (steps []place.Step) {
	for _, l := range levels[min(2, len(levels)):] {
		if steps = append(steps, place.Step{Key: l.name, IsKey: true}); l.index > 0 {
			steps = append(steps, place.Step{Index: l.index})
		}
	}
	return steps
}

// PathTo spells the way to the innermost element that is open before a position.
func PathTo(b []byte, position int) string {
	// The space keeps an empty element that ends there from counting.
	return place.Path(LocateOutput(append(b[:position:position], ' '), false, ""))
}

// Steps returns the names of the open elements, without the outermost.
func (c *Checker) Steps() (steps []place.Step) {
	for n := 1; n < len(c.starts); n++ {
		end := len(c.names)
		if n+1 < len(c.starts) {
			end = c.starts[n+1]
		}
		name := append(c.names[c.starts[n]:end:end], '>')
		local, _ := Name(name, 0)
		steps = append(steps, place.Step{Key: string(name[local : len(name)-1]), IsKey: true})
	}
	return steps
}
