package profile

import (
	"fmt"
	"io"
	"path"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/kiln/kiln/internal/tool/present"
)

// Print writes the report for a terminal, with at most top call sites.
func (r *Report) Print(w io.Writer, top int) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n", r.heading())
	if len(r.Sites) == 0 {
		fmt.Fprintln(&out, "No serializer that Kiln knows is in it.")
	} else {
		fmt.Fprintf(&out, "Serialization is %s of it.\n", percent(r.share(r.Serialization().Sum())))
		r.printLibraries(&out)
		r.printSites(&out, top)
	}
	r.printAsides(&out)
	fmt.Fprintf(&out, "\nVerdict: %s\n%s\n", r.verdict(), strings.Join(r.savings(), "\n"))
	if replaceable, _ := r.classShare(Reflective, Tuned, OtherFormat); replaceable >= smallShare {
		fmt.Fprintln(&out, "To measure Kiln on your own data: kiln bench -type T -data FILE")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (q Quantity) String() string {
	return [...]string{CPUTime: "CPU time", AllocatedBytes: "bytes allocated", AllocatedObjects: "objects allocated"}[q]
}

func (r *Report) heading() string {
	if r.Quantity != CPUTime {
		return fmt.Sprintf("Allocation profile: %s allocated.", r.amount(r.Total))
	}
	during := ""
	if r.Duration > 0 {
		during = " in " + r.amount(int64(r.Duration))
	}
	return fmt.Sprintf("CPU profile: %s of CPU time%s, %d samples.", r.amount(r.Total), during, r.Samples)
}

func (r *Report) amount(value int64) string {
	switch r.Quantity {
	case CPUTime:
		return fmt.Sprintf("%.2f s", time.Duration(value).Seconds())
	case AllocatedObjects:
		return fmt.Sprintf("%d objects", value)
	}
	return present.Bytes(float64(value))
}

func percent(share float64) string {
	if share > 0 && share < 0.0005 {
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// shares returns the aligned figures that start a row. The column
// for neither direction stands only in a report that has such samples.
func (r *Report) shares(c Cost) string {
	values := []int64{c.Sum(), c[Encoding], c[Decoding], c[Undirected]}
	var row strings.Builder
	for _, value := range values[:len(r.shareTitles())] {
		cell := "-"
		if value > 0 {
			cell = percent(r.share(value))
		}
		fmt.Fprintf(&row, "%8s", cell)
	}
	return row.String()
}

func (r *Report) shareTitles() []string {
	titles := []string{"   Total", "  Encode", "  Decode", "   Other"}
	if r.Serialization()[Undirected] == 0 {
		return titles[:3]
	}
	return titles
}

func (r *Report) printLibraries(out io.Writer) {
	fmt.Fprintf(out, "\n%s  Library\n", strings.Join(r.shareTitles(), ""))
	for _, l := range r.Libraries {
		fmt.Fprintf(out, "%s  %s\n", r.shares(l.Cost), l.Name)
	}
	if r.Marshalers.Sum() > 0 {
		fmt.Fprintf(out, "%s  your types' own marshal methods\n", r.shares(r.Marshalers))
	}
}

func (r *Report) printSites(out io.Writer, top int) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "\n%s\tCall site\tIn\tCalls\n", strings.Join(r.shareTitles(), ""))
	shown := r.Sites[:min(top, len(r.Sites))]
	for _, s := range shown {
		if s.Function == "" {
			fmt.Fprintf(table, "%s\tunknown\t\t(a stack too deep to record, or a library's own goroutine)\n", r.shares(s.Cost))
			continue
		}
		function := present.Plain(s.Function)
		if s.Dependency {
			function += " (not your code)"
		}
		file := path.Join(path.Base(path.Dir(s.File)), path.Base(s.File))
		fmt.Fprintf(table, "%s\t%s:%d\t%s\t%s\n", r.shares(s.Cost), present.Plain(file), s.Line, function, present.Plain(s.Callee))
	}
	if hidden := r.Sites[len(shown):]; len(hidden) > 0 {
		var rest Cost
		for _, s := range hidden {
			rest = rest.plus(s.Cost)
		}
		fmt.Fprintf(table, "%s\t%d more, which -top shows\n", r.shares(rest), len(hidden))
	}
}

func (r *Report) printAsides(out io.Writer) {
	var asides []string
	if r.Transfer > 0 {
		asides = append(asides, percent(r.share(r.Transfer))+" in the readers and writers that serializers call")
	}
	if r.Collector > 0 {
		asides = append(asides, percent(r.share(r.Collector))+" in background garbage collection")
	}
	if len(asides) > 0 {
		fmt.Fprintf(out, "\nNot counted: %s.\n", strings.Join(asides, ", and "))
	}
}
