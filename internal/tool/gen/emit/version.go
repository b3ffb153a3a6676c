package emit

import (
	"bytes"
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/rt"
)

// versionField is the field whose name is the runtime's version.
var versionField = reflect.TypeOf(rt.Version).Field(0).Name

// SkipTagPrefix begins the SkipTag of every version.
const SkipTagPrefix = "kiln_skip_"

// SkipTag is the build tag that leaves out all code generated for this version of the runtime.
var SkipTag = SkipTagPrefix + strings.ToLower(versionField)

// IsForAnotherRuntime reports whether a generated file uses the runtime, and was written for another version of it.
func IsForAnotherRuntime(content []byte) bool {
	return bytes.Contains(content, []byte(`"`+schema.Module+`/rt"`)) && !bytes.Contains(content, []byte(SkipTag))
}

// guardVersion writes the declaration that fails to compile against another runtime: see [rt.Version].
func (o *output) guardVersion(c *code) {
	c.line("// This compiles only against the version of the runtime that it was written for.")
	c.line("var _ = struct {")
	c.line("%s struct{} `kiln:\"run go tool kiln gen ./... or, if this file is a dependency's, build with -tags %s\"`", versionField, SkipTag)
	c.line("}(%s.Version)\n", o.rt())
}
