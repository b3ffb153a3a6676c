// Speed times migrated code against the output of the real codecgen, and prints a table in Markdown.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	kiln "github.com/kiln/kiln/compat/codec"
	"github.com/kiln/kiln/internal/test/shareddata"
	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/interop/gocodec/speed/migrated"
	"github.com/kiln/kiln/interop/gocodec/speed/original"
	ugorji "github.com/ugorji/go/codec"
)

const document = "corpus/twitter_status.json"

var handles = []struct {
	name   string
	before ugorji.Handle
	after  kiln.Handle
}{
	{"MessagePack", new(ugorji.MsgpackHandle), new(kiln.MsgpackHandle)},
	{"MessagePack, `WriteExt`", &ugorji.MsgpackHandle{WriteExt: true}, &kiln.MsgpackHandle{WriteExt: true}},
	{"CBOR", new(ugorji.CborHandle), new(kiln.CborHandle)},
	{"Binc", new(ugorji.BincHandle), new(kiln.BincHandle)},
	{"Simple", new(ugorji.SimpleHandle), new(kiln.SimpleHandle)},
	{"JSON", new(ugorji.JsonHandle), new(kiln.JsonHandle)},
}

func main() {
	quick := flag.Bool("quick", false, "make only a token run")
	flag.Parse()
	options := measure.Options{Each: 250 * time.Millisecond}
	if *quick {
		options = measure.Options{Each: 15 * time.Millisecond, Rounds: 3}
	}
	runtime.GOMAXPROCS(1)
	if err := run(os.Stdout, options); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, options measure.Options) error {
	path, err := shareddata.Find(document)
	if err != nil {
		return err
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "The twitter workload through go-codec %s with the output of its codecgen, and through compat/codec with that of `kiln codecgen`. "+
		"Each reuses its Encoder, Decoder and output buffer, and decodes into a new value.\n\n", measure.ModuleVersion("github.com/ugorji/go/codec"))
	fmt.Fprint(w, "| Handle | Direction | codecgen, MB/s | Kiln, MB/s | Times faster |\n|---|---|--:|--:|--:|\n")
	for _, h := range handles {
		before, errBefore := prepare[original.Twitter](source, ugorji.NewEncoderBytes(nil, h.before), ugorji.NewDecoderBytes(nil, h.before))
		after, errAfter := prepare[migrated.Twitter](source, kiln.NewEncoderBytes(nil, h.after), kiln.NewDecoderBytes(nil, h.after))
		if err := errors.Join(errBefore, errAfter); err != nil {
			return fmt.Errorf("%s: %w", h.name, err)
		}
		if !bytes.Equal(before.encoded, after.encoded) || !bytes.Equal(before.decoded, after.decoded) {
			return fmt.Errorf("%s: the two libraries give different results", h.name)
		}
		for n, direction := range []string{"encode", "decode"} {
			results := options.Race([]measure.Contestant{before.work[n], after.work[n]})
			if err := errors.Join(results[0].Err, results[1].Err); err != nil {
				return fmt.Errorf("%s: %w", h.name, err)
			}
			size := float64(len(before.encoded))
			fmt.Fprintf(w, "| %s | %s | %.0f | %.0f | %s |\n", h.name, direction,
				results[0].Throughput(size), results[1].Throughput(size), ratio(results[1].Speedup(results[0])))
		}
	}
	return nil
}

func ratio(times float64) string {
	switch {
	case times < 1-measure.TieMargin:
		return fmt.Sprintf("%.2f (slower)", times)
	case times <= 1+measure.TieMargin:
		return fmt.Sprintf("%.2f (tie)", times)
	}
	return fmt.Sprintf("%.2f", times)
}

type encoder interface {
	ResetBytes(*[]byte)
	Encode(any) error
}

type decoder interface {
	ResetBytes([]byte)
	Decode(any) error
}

// An entrant is one library's work, encoding and then decoding, and its results. decoded is in JSON, to be compared.
type entrant struct {
	work             [2]measure.Contestant
	encoded, decoded []byte
}

func prepare[T any](source []byte, e encoder, d decoder) (*entrant, error) {
	var value, result *T
	var output []byte
	if err := json.Unmarshal(source, &value); err != nil {
		return nil, err
	}
	n := new(entrant)
	n.work[0] = func() error {
		e.ResetBytes(&output)
		return e.Encode(value)
	}
	n.work[1] = func() error {
		result = new(T)
		d.ResetBytes(n.encoded)
		return d.Decode(result)
	}
	err := n.work[0]()
	n.encoded = bytes.Clone(output)
	if err == nil {
		err = n.work[1]()
	}
	if err == nil {
		n.decoded, err = json.Marshal(result)
	}
	return n, err
}
