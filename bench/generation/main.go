// Generation measures what generated code costs: the time to write and to compile it, its lines and its machine code.
// It gives each generator a copy of the workloads' types, and prints a table in Markdown.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/internal/tool/present"
)

// A generator is a tool of this module, called in the folder of the types.
type generator struct {
	label string
	tool  string // its import path
	args  []string
}

const kilnTool = "github.com/kiln/kiln/cmd/kiln"

// The labels of the generators whose sizes are compared.
const kilnJSON, easyjson, kilnMessagePack, msgp = "Kiln, JSON", "easyjson", "Kiln, MessagePack", "msgp"

var generators = []generator{
	{kilnJSON, kilnTool, []string{"gen", "-formats", "json"}},
	{easyjson, "github.com/mailru/easyjson/easyjson", []string{"-no_std_marshalers", "-pkg", "-output_filename", "types_easyjson.go", "."}},
	{kilnMessagePack, kilnTool, []string{"gen", "-formats", "msgpack"}},
	{"Kiln, all four binary formats", kilnTool, []string{"gen", "-formats", "msgpack,cbor,binc,simple"}},
	{msgp, "github.com/tinylib/msgp", []string{"-file", ".", "-o", "types_msgp.go", "-io=false", "-tests=false", "-d", "tag json", "-d", "maps binkeys"}},
}

func main() {
	quick := flag.Bool("quick", false, "take token measurements of one type, to see that all works")
	flag.Parse()
	if err := run(*quick); err != nil {
		log.Fatal(err)
	}
}

func run(quick bool) (err error) {
	sources, rounds := "../workload/corpus/*.go", 3
	if quick {
		sources, rounds = "../workload/corpus/colorgroup.go", 1
	}
	dir, err := os.MkdirTemp("", "kiln-generation")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	m, err := newModule(dir, sources)
	if err != nil {
		return err
	}

	// The first round fills the build cache, as a user's would be filled, and does not count.
	times, outputs := make([]measure.Result, len(generators)), make([]folder, len(generators))
	for round := range 1 + rounds {
		for i, g := range generators {
			if outputs[i], err = m.newFolder(); err != nil {
				return err
			}
			took, err := m.generate(outputs[i], g)
			if err != nil {
				return err
			}
			if round > 0 {
				times[i].Times = append(times[i].Times, float64(took))
			}
		}
	}

	bare, err := m.newFolder()
	if err != nil {
		return err
	}
	base, err := bare.weigh()
	if err != nil {
		return err
	}
	table := present.Table{Header: []string{"Generator", "Generating", "Lines", "Compiling", "Machine code"}}
	code := map[string]float64{}
	for i, g := range generators {
		w, err := outputs[i].weigh()
		if err != nil {
			return err
		}
		code[g.label] = float64(w.machineCode - base.machineCode)
		table.Add(g.label, present.Time(times[i].Median()), strconv.Itoa(w.lines-base.lines),
			present.Time(float64(w.compiling)), present.Bytes(code[g.label]))
	}
	fmt.Printf("The package has %d lines before generation.\n\n%s", base.lines, table.Markdown())
	fmt.Printf("\nKiln's machine code for JSON is %s the size of easyjson's, and for MessagePack %s that of msgp's.\n",
		present.Ratio(code[kilnJSON]/code[easyjson], false), present.Ratio(code[kilnMessagePack]/code[msgp], false))
	return nil
}
