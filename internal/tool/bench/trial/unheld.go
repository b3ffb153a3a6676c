package trial

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/tool/bench/sample"
	"github.com/kiln/kiln/json"
)

// warnOfUnheld names the members of the samples that decoding drops.
func (t *trial) warnOfUnheld(samples []sample.Sample) {
	const maxNamed = 20
	c := census{counts: map[string]int{}}
	for _, s := range samples {
		walker{c.add, c.walkByEcho}.walk(jsonPlans.Root(t.typ), s, "")
	}
	for _, m := range c.unheld[:min(len(c.unheld), maxNamed)] {
		often := ""
		if n := c.counts[m.path]; n > 1 {
			often = fmt.Sprintf(" (%d times)", n)
		}
		t.warn("%s: %s does not hold %s%s, so it is not measured", m.first.Where(0), t.Type, m.path, often)
	}
	if more := len(c.unheld) - maxNamed; more > 0 {
		t.warn("%s does not hold %d more members of the samples", t.Type, more)
	}
}

// A census counts the members that a type does not hold.
type census struct {
	unheld []member
	counts map[string]int // by path
}

type member struct {
	path  string
	first sample.Sample
}

func (c *census) add(path string, value sample.Sample) {
	c.counts[path]++
	if c.counts[path] == 1 {
		c.unheld = append(c.unheld, member{path, value})
	}
}

// walkByEcho serves a type that reads itself, and so has no plan to follow. It holds what it writes back.
func (c *census) walkByEcho(t reflect.Type, s sample.Sample, path string) {
	if !s.IsArray() && !s.IsObject() {
		return
	}
	var echo []byte
	err := guarded(func() (err error) {
		pointer := reflect.New(t).Interface()
		if err = json.Unmarshal(s.JSON, pointer); err == nil {
			echo, err = json.Marshal(pointer)
		}
		return err
	})
	if err == nil { // otherwise the round trips will say why
		c.compareEcho(s, sample.Sample{JSON: echo}, path)
	}
}

func (c *census) compareEcho(s, echo sample.Sample, path string) {
	switch {
	case s.IsArray() && echo.IsArray():
		echoes := slices.Collect(echo.Elements())
		if elements := slices.Collect(s.Elements()); len(elements) == len(echoes) {
			for i, element := range elements {
				c.compareEcho(element, echoes[i], path+"[]")
			}
		}
	case s.IsObject() && echo.IsObject():
		echoes := map[string]sample.Sample{}
		for key, value := range echo.Members() {
			echoes[key], echoes[strings.ToLower(key)] = value, value
		}
		for key, value := range s.Members() {
			other, ok := echoes[key]
			if !ok {
				other, ok = echoes[strings.ToLower(key)]
			}
			if ok {
				c.compareEcho(value, other, memberPath(path, key))
			} else if !mayBeOmitted(value) {
				c.add(memberPath(path, key), value)
			}
		}
	}
}

// mayBeOmitted reports whether omitempty would explain why a value is not written back.
func mayBeOmitted(s sample.Sample) bool {
	compact := string(syntax.AppendCompact(nil, s.JSON, false))
	return slices.Contains([]string{"null", "false", "0", "0.0", `""`, "[]", "{}"}, compact)
}
