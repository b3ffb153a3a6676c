package inlining_test

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/model/schema"
)

// kernelPaths lists, for a package under internal/, the functions that run for each word, byte or value, and so must fit the inliner's budget.
var kernelPaths = map[string]string{
	"kernel/arena": `(*Text).Cut (*Text).Free (*Text).Take16
		(*Arena).Begin (*Arena).EndText (*Arena).Epoch (*Arena).TakeSingle (*Arena).OverBudget (*Arena).Touched (*Arena).stackOf`,
	"kernel/keyset": `(*Text).Put (*Text).PutShort (*Pattern).MatchesWord (*Pattern).MatchesHead (*Pattern).MatchesTail`,
	"kernel/num": `DigitsAt NonDigits JoinDigits splitDigits significantDigits ShortUint isDigitAt scanDigits
		PutInt putGroup putFirstGroup putFirstWord IsFinite isWhole uint128.mulHigh pair`,
	"kernel/simd": `Unquote Quote IndexSpecial ValidUTF8 CopyUTF8 Copy Structure Delimiters flagSpecial flagHTML firstFlag matches
		isASCIIRun startsRune2 startsRune3 startsRune4 holdsFourRunes2 startsTwoRunes3`,
	"core/call": `Seal.Matches (*Decoding).Has (*Decoding).Start (*Decoding).Charge (*Decoding).Spend
		(*Encoding).Start (*Encoding).EndsSimply (*Encoding).FinishAppending (*Encoding).MakeRoom (*Encoding).Room`,
	"core/stream":        `(*Buffer).Unread (*Buffer).Consume (*Buffer).Offset`,
	"format/json/syntax": `At IsSpace IsDigit NotPlain NotDigit FirstMarked HasWord plainLength SkipSpace SkipIndent SkipBlanks`,
	"format/pack/format": `LeadWord.Lead LeadWord.Class IsShortASCII (*Format).Skip (*Format).AppendHead (*Format).AppendUint (*Symbols).Latest`,
}

func TestKernelsCanBeInlined(t *testing.T) {
	if testing.Short() {
		t.Skip("the compiler's choices are the same in every run")
	}
	for pkg, names := range kernelPaths {
		build := exec.Command("go", "build", "-gcflags=-m", schema.Module+"/internal/"+pkg)
		build.Env = append(os.Environ(), "GOARCH=amd64") // the budget is met with unchecked loads, which not every processor has
		decisions, err := build.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, decisions)
		}
		for name := range strings.FieldsSeq(names) {
			if !bytes.Contains(decisions, []byte(": can inline "+name+"\n")) {
				t.Errorf("%s of %s cannot be inlined; go build -gcflags=-m=2 says why", name, pkg)
			}
		}
	}
}
