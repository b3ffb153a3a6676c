package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/internal/tool/present"
)

// A section is a part of the data file, and how to measure and write it.
type section struct {
	name  string
	write func(*runner, *draft) error
}

var (
	bench     = program{folder: "bench"}
	libraries = program{folder: "bench/libraries"}

	seldomCollected = program{folder: bench.folder, env: []string{"GOGC=1000"}}
	withJSONv2      = program{folder: bench.folder, env: []string{"GOTOOLCHAIN=go1.27.3"}}
)

// The times keep a whole run on two cores under twelve minutes.
var sections = []section{
	{"machine", writeMachine},
	{"messages", raced(bench, writeSummary, "-suites=messages", "-heldout", "-time=168ms")},
	{"services", raced(bench, writeSummary, "-suites=services", "-heldout", "-time=240ms")},
	{"documents", raced(bench, writeSummary, "-suites=documents", "-heldout", "-time=240ms")},
	{"producers", raced(bench, writeSummary, "-suites=producers", "-heldout", "-time=120ms")},
	{"strict", raced(bench, writeSummary, "-suites=strict", "-heldout", "-time=120ms")},
	{"jsonv2", raced(withJSONv2, writeLeads, "-suites=jsonv2", "-heldout", "-time=120ms")},
	{"binarymessages", raced(bench, writeSummary, "-suites=binary-messages", "-heldout", "-time=168ms")},
	{"binarydocuments", raced(bench, writeSummary, "-suites=binary-documents", "-heldout", "-time=120ms")},
	{"libraries", raced(libraries, writeLibraries, "-time=216ms")},
	{"json", raced(bench, writeJSON, "-suites=json", "-full", "-time=240ms")},
	{"any", raced(bench, writeLeads, "-suites=any", "-full", "-time=120ms")},
	{"settings", writeSettings},
	{"binary", raced(bench, writeBinary, "-suites=binary", "-full", "-time=168ms")},
	{"sizes", raced(bench, writeSizes, "-suites=sizes", "-full", "-time=168ms")},
	{"cores", raced(bench, writeCores, "-suites=cores", "-full", "-time=168ms")},
	{"coresalone", raced(seldomCollected, writeCores, "-suites=cores", "-contestants=kiln,goccy,kiln-msgpack,msgp", "-time=168ms")},
	{"streams", pasted("bench/streams")},
	{"fixed", pasted("bench/fixed")},
	{"csv", pasted("bench/csv")},
	{"xml", pasted("bench/xml")},
	{"protobuf", pasted("bench/protobuf")},
	{"easyjson", pasted("interop/easyjson/speed")},
	{"gocodec", pasted("interop/gocodec/speed")},
	{"generation", pasted("bench/generation")},
}

// pasted is for a program that prints its own Markdown.
func pasted(folder string) func(*runner, *draft) error {
	return func(r *runner, d *draft) error {
		out, err := r.output(program{folder: folder})
		d.paragraph(string(out))
		return err
	}
}

// raced is for a program that is built on the harness.
func raced(p program, write func(*draft, []result.Heat), args ...string) func(*runner, *draft) error {
	return func(r *runner, d *draft) error {
		heats, err := r.heats(p, args...)
		if err != nil {
			return err
		}
		write(d, heats)
		writeConditions(d, heats)
		return nil
	}
}

// writeConditions says who was not timed, and on what heap the others were.
func writeConditions(d *draft, heats []result.Heat) {
	var heaps []float64
	for _, h := range heats {
		d.paragraph(h.Problems())
		for _, r := range h.Races {
			heaps = append(heaps, float64(r.LiveHeap))
		}
	}
	d.paragraph(fmt.Sprintf("The live heap in these races was %s to %s.", present.Bytes(slices.Min(heaps)), present.Bytes(slices.Max(heaps))))
}

var titles = map[result.Direction]string{
	result.Decode: "Decode",
	result.Encode: "Encode, fresh buffer",
	result.Append: "Encode, reused buffer",
	result.Write:  "Encode to a writer",
}

func writeLeads(d *draft, heats []result.Heat) {
	for _, h := range heats {
		d.table(h.LeadTable(titles[h.Direction]))
	}
}

func writeDetails(d *draft, heats []result.Heat) {
	for _, h := range heats {
		d.table(h.SpeedTable(titles[h.Direction] + ": MB/s, or time"))
		d.table(h.AllocationTable(titles[h.Direction] + ": allocations"))
	}
}

func writeSummary(d *draft, heats []result.Heat) { d.table(result.Summarize(heats).Table()) }

func writeJSON(d *draft, heats []result.Heat) {
	for _, h := range heats {
		// Append does other work than the chart's title says.
		h.Entrants = slices.DeleteFunc(slices.Clone(h.Entrants), func(e result.Entrant) bool { return e.Name == "kiln-append" })
		d.chart("json-"+string(h.Direction), speedChart("JSON: "+strings.ToLower(titles[h.Direction]), h))
	}
	writeLeads(d, heats)
	writeDetails(d, heats)
}

func writeBinary(d *draft, heats []result.Heat) {
	for _, h := range heats {
		d.chart("binary-"+string(h.Direction), leadChart("Binary formats: "+strings.ToLower(titles[h.Direction]), h, "msgp"))
	}
	writeLeads(d, heats)
	writeDetails(d, heats)
}

// settings are the builds and environments in which generated JSON code races its peers again.
var settings = []struct {
	label  string
	rivals string
	program
}{
	{"Without assembly, against goccy", "goccy", program{folder: bench.folder, env: []string{"GODEBUG=cpu.avx2=off"}}},
	{"With purego, against easyjson", "easyjson", program{folder: bench.folder, tags: "purego"}},
	{"With GOGC=1000, against the fastest peer", "goccy,sonic-std", seldomCollected},
}

func writeSettings(r *runner, d *draft) error {
	var tables []present.Table // one for each direction
	var problems string
	for _, s := range settings {
		heats, err := r.heats(s.program, "-suites=json", "-contestants=kiln,"+s.rivals, "-time=168ms")
		if err != nil {
			return err
		}
		for i, h := range heats {
			if i == len(tables) {
				tables = append(tables, present.Table{Header: append(h.Header(titles[h.Direction]), "Mean")})
			}
			comparison := result.Comparison{Title: s.label, Subject: "kiln", Rivals: strings.Split(s.rivals, ",")}
			tables[i].Rows = append(tables[i].Rows, h.LeadRow(comparison))
			problems += h.Problems()
		}
	}
	for _, t := range tables {
		d.table(t)
	}
	d.paragraph(problems)
	return nil
}
