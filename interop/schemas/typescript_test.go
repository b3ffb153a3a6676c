package schemas_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/shareddata"
)

func writeFile(t *testing.T, dir, name string, content []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
		t.Fatal(err)
	}
}

// compileTypeScript checks some lines that use a suite's types as Write and Read.
func (s suite) compileTypeScript(t *testing.T, lines string) {
	tsc, dir := shareddata.TypeScript(t), t.TempDir()
	writeFile(t, dir, "write.ts", s.export(t, "-as", "typescript"))
	writeFile(t, dir, "read.ts", s.export(t, "-as", "typescript", "-for", "read"))
	writeFile(t, dir, "values.ts", []byte("import type * as Write from './write';\nimport type * as Read from './read';\n"+lines))
	run(t, dir, tsc, "--strict", "--exactOptionalPropertyTypes", "--noEmit", "--module", "preserve", "values.ts")
}

func TestTypeScriptAcceptsWhatKilnWrites(t *testing.T) {
	inEachSuite(t, func(t *testing.T, s suite) {
		var lines strings.Builder
		for i, typ := range s.types {
			for j, data := range s.documents(typ, max(s.seeds/6, 1)) {
				if string(data) == "null" {
					continue
				}
				fmt.Fprintf(&lines, "export const w%d_%d: Write.%s = %s;\n", i, j, definitionOf(typ), data)
				if unmarshalLiteral(data, reflect.New(typ).Interface()) == nil {
					fmt.Fprintf(&lines, "export const r%d_%d: Read.%s = %s;\n", i, j, definitionOf(typ), data)
				}
			}
		}
		s.compileTypeScript(t, lines.String())
	})
}

func TestTypeScriptRefusesWrongValues(t *testing.T) {
	var lines strings.Builder
	for i, wrong := range []string{
		`Write.Line = {sku: "a", quantity: 1}`,
		`Write.Line = {sku: "a", quantity: "1", price: "1"}`,
		`Write.Line = {sku: null, quantity: 1, price: "1"}`,
		`Write.Line = {sku: "a", quantity: 1, price: "1", article: "a"}`,
		`Read.Line = {sku: "a", quantty: 1}`,
		`Write.Payment = {method: "cash"}`,
		`Write.Payment = {method: "card", days: 1}`,
		`Write.Card = {method: "card", last: [1, 2, 3]}`,
		`Read.Payment = {days: 1}`,
		`Write.Priority = 2`,
		`Write.Status = 1`,
		`Write.Order["id"] = "seven"`,
		`Write.Order["parent"] = null`,
		`Write.Awkward["nested"] = 5`,
		`Write.Awkward["tree"] = {x: {message: ""}}`,
		`Write.Forest = {a: {b: 1}}`,
		`typeof import("./write").injected = 1`,
	} {
		fmt.Fprintf(&lines, "// @ts-expect-error\nexport const wrong%d: %s;\n", i, wrong)
	}
	allSuites()["contract"].compileTypeScript(t, lines.String())
}
