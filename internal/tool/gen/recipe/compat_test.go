package recipe

import "testing"

func TestToolHeadersReadBack(t *testing.T) {
	for command, want := range map[string]struct{ constraint, tags string }{
		`kiln easyjson -all -snake_case -byte -omit_empty -no_std_marshalers -output_filename x.go a.go`: {},
		`kiln easyjson -build_tags "a,linux !c"`:                                                         {"(a && linux) || !c", "a"},
		`kiln easyjson -build_tags a -tags a,b`:                                                          {"a", "a,b"},
		`kiln codecgen -r Msg -nr Old -st db -ta false -oe true -t gen -rt x -o y.go a.go b.go`:          {"gen", "x"},
	} {
		header := []byte(banner + "\n" + commandPrefix + command + "\n")
		record, err := ParseHeader(header)
		if got := record.Recipe.Command(record.Tags); err != nil || got != command || !IsOutput("any.go", header) {
			t.Errorf("%s\ncame back as %s, %v", command, got, err)
		}
		if got := record.Recipe.Constraint.String(); got != want.constraint || record.Tags != want.tags {
			t.Errorf("%s: constraint %q and tags %q, want %q", command, got, record.Tags, want)
		}
	}
}
