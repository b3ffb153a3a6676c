package xml_test

import (
	"io"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

func TestBadCharacterIsNamedWhereverTheReadEnds(t *testing.T) {
	for text, want := range map[string]string{"caf\xe9": "invalid UTF-8", "\x01": "illegal character", "&#0;": "illegal character"} {
		input := "<a>" + text + " &amp; &#233;</a>"
		for cut := range len(input) {
			err := xml.NewDecoder(io.MultiReader(strings.NewReader(input[:cut]), strings.NewReader(input[cut:]))).Decode(new(markup.Node))
			expectError(t, err, kiln.KindSyntax, want)
		}
	}
}

// They must not count against encoding/xml's limit on depth.
func TestStandardMethodWithinManyDeclarations(t *testing.T) {
	input := "<a" + strings.Repeat(` xmlns:p="urn:b"`, 10_001) + `><Point xmlns:q="urn:long"><q:z/></Point><Point><p:z/><q:z/></Point></a>`
	fresh := func() any { return new(markup.Methods) }
	if !compareUnmarshal(t, []byte(input), fresh, fresh) {
		t.Error("the input is refused")
	}
}
