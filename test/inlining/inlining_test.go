package inlining_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/model/schema"
)

// fastPaths lists, for a package, the functions that must be inlined into it. Generated code calls
// most of them for each field, and an edit that takes one over the inliner's budget fails no other test.
var fastPaths = map[string]string{
	"rt/json": `(*Encoder).Ready (*Encoder).Open (*Encoder).Room (*Encoder).Key (*Encoder).ShortKey (*Encoder).PutInt (*Encoder).PutBool
		(*Encoder).PutNull (*Encoder).IsEmpty (*Encoder).PutEmpty (*Encoder).EndArray (*Encoder).EndObject (*Encoder).EndSparseObject
		(*Decoder).NextKey (*SmallWriter).Begin (*SmallWriter).Open (*SmallWriter).End`,
	"rt/pack": `(*Encoder).Ready (*Encoder).Open (*Encoder).OpenSparse (*Encoder).Room (*Encoder).Key (*Encoder).ShortKey (*Encoder).PutBool
		(*Encoder).PutNull (*Encoder).IsEmpty (*Encoder).PutEmpty (*Encoder).End (*Encoder).HasExtensions
		(*Decoder).HasKey (*Decoder).HasShortKey (*Decoder).HasKeyTail (*Decoder).EndStruct (*Decoder).HasExtensions Left.Next Left.None
		(*DirectWriter).Begin (*DirectWriter).Room (*DirectWriter).Declines (*DirectWriter).Put3 (*DirectWriter).Put8 (*DirectWriter).Put16
		(*DirectWriter).Put32 (*DirectWriter).Bool (*DirectWriter).Float64Bits (*DirectWriter).SetCount (*SmallReader).End`,
	"rt/xml": `(*Encoder).Content (*Encoder).Rename (*Key).OmitsEmpty (*Decoder).Attrs (*Decoder).AttrName (*Decoder).NoAttrs
		(*Decoder).UnknownAttr (*Decoder).Local (*Decoder).Body (*Decoder).HasText`,
	"rt/fixed": `Mode.Uint16 Mode.Uint32 Mode.Uint64 Mode.Float32 Mode.Float64 Mode.PutUint16 Mode.PutUint32 Mode.PutUint64
		Mode.PutFloat32 Mode.PutFloat64 Tally.Add Tally.Leave`,
}

func TestFastPathsAreInlined(t *testing.T) {
	if testing.Short() {
		t.Skip("the compiler's choices are the same in every run")
	}
	for pkg, names := range fastPaths {
		build := exec.Command("go", "build", "-gcflags=-m", schema.Module+"/"+pkg)
		build.Env = append(os.Environ(), "GOARCH=amd64") // the budget is met with unchecked loads, which not every processor has
		decisions, err := build.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, decisions)
		}
		for name := range strings.FieldsSeq(names) {
			if !regexp.MustCompile(`(?m)inline\.go:.*: inlining call to wire\.` + regexp.QuoteMeta(name) + `$`).Match(decisions) {
				t.Errorf("%s no longer inlines %s; go build -gcflags=-m=2 says why", pkg, name)
			}
		}
	}
}
