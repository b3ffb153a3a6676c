package profile

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"
)

// TestRealProfiles analyses what the Go runtime writes for testdata/service.
func TestRealProfiles(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("there is no go command to build the program with")
	}
	dir := t.TempDir()
	service := exec.Command("go", "run", "./testdata/service", dir)
	// The runtime records each processor's first allocation after a change of rate, even to 0,
	// so setting that in main would at times count a buffer of the warm-up.
	service.Env = append(os.Environ(), "GODEBUG=memprofilerate=0")
	if out, err := service.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	cpu, allocs := readFile(t, filepath.Join(dir, "cpu.prof")), readFile(t, filepath.Join(dir, "allocs.prof"))

	t.Run("labels", func(t *testing.T) { checkAgainstLabels(t, cpu) })
	t.Run("sites", func(t *testing.T) { checkSites(t, mustRead(t, allocs, false)) })
	t.Run("sums", func(t *testing.T) {
		for _, r := range []*Report{mustRead(t, cpu, false), mustRead(t, allocs, false), mustRead(t, allocs, true)} {
			var sites Cost
			for _, s := range r.Sites {
				sites = sites.plus(s.Cost)
			}
			if sites != r.Serialization() || sites.Sum() == 0 || sites.Sum()+r.Transfer+r.Collector >= r.Total {
				t.Errorf("%v: the sites hold %v and the libraries %v, of %d", r.Quantity, sites, r.Serialization(), r.Total)
			}
		}
	})
	t.Run("cut off", func(t *testing.T) {
		for size := 2; size < len(cpu); size += 97 {
			if _, err := Read(bytes.NewReader(cpu[:size]), false); err == nil || !strings.Contains(err.Error(), "cut off") {
				t.Fatalf("%d of %d bytes: got error %v", size, len(cpu), err)
			}
		}
	})
}

// checkAgainstLabels holds each sample's charge against the job that the program says it was doing.
func checkAgainstLabels(t *testing.T, data []byte) {
	// The first charge is the job's main one. Any job may also be caught outside its library.
	allowed := map[string][]string{
		"encode": {"encoding/json encode"},
		"decode": {"encoding/json decode"},
		"xml":    {"encoding/xml encode"},
		"csv":    {"encoding/csv decode"},
		"binary": {"encoding/binary decode"},
		"kiln":   {"Kiln encode"},
		"stream": {"Kiln decode"},
		"loop":   {"other work", "Kiln decode"},
		"method": {"marshaler encode", "encoding/json encode"},
		"nested": {"encoding/gob encode", "marshaler encode", "encoding/json encode"},
		"gzip":   {"transfer", "encoding/json encode"},
		"work":   {"other work"},
	}
	p, err := pprof.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	all := describeFunctions(p)
	var main, labelled int64
	for _, sample := range p.Sample {
		for _, job := range sample.Label["job"] {
			got := describe(chargeOf(all.appendStack(nil, sample)))
			labelled += sample.Value[0]
			if got == allowed[job][0] {
				main += sample.Value[0]
			} else if got != "other work" && got != "collector" && !slices.Contains(allowed[job], got) {
				t.Errorf("a sample of the job %s is charged to %s", job, got)
			}
		}
	}
	if main <= labelled*3/4 {
		t.Errorf("only %d of %d samples are charged to their job's main activity", main, labelled)
	}
}

func checkSites(t *testing.T, r *Report) {
	source := strings.Split(string(readFile(t, "testdata/service/main.go")), "\n")
	found := map[string]Cost{}
	for _, s := range r.Sites {
		if !strings.HasSuffix(s.File, "service/main.go") || s.Dependency {
			t.Fatalf("the site %+v is not in the program", s.Place)
		}
		if line, name := source[s.Line-1], s.Callee[strings.LastIndexByte(s.Callee, '.'):]; !strings.Contains(line, name) {
			t.Errorf("line %d does not call %s: %s", s.Line, s.Callee, line)
		}
		found[s.Function+" "+s.Callee] = s.Cost
	}
	for site, d := range map[string]Direction{
		"main.encode json.Marshal":           Encoding,
		"main.decode json.Unmarshal":         Decoding,
		"main.encodeXML xml.Marshal":         Encoding,
		"main.readCSV csv.(*Reader).ReadAll": Decoding,
		"main.readBinary binary.Read":        Decoding,
		"main.encodeKiln msgpack.Marshal":    Encoding,
		"main.stream json.Values":            Decoding,
		"main.nested json.Marshal":           Encoding,
	} {
		if cost := found[site]; cost[d] == 0 || cost[d] != cost.Sum() {
			t.Errorf("%s costs %v", site, cost)
		}
	}
	const fiveBuffers = 5 * 256 << 10 // what five calls of work allocate
	if got := r.Marshalers[Encoding]; got < fiveBuffers || got > fiveBuffers*11/10 {
		t.Errorf("marshal methods allocated %d bytes, want about %d", got, fiveBuffers)
	}
	if got := found["main.loop json.Values"].Sum(); got >= fiveBuffers {
		t.Errorf("the stream is charged %d bytes, which includes its loop's body", got)
	}
}

func describe(c charge) string {
	direction := []string{Undirected: "", Encoding: " encode", Decoding: " decode"}[c.direction]
	switch c.activity {
	case inLibrary:
		return fmt.Sprint(c.library.Name, direction)
	case inMarshaler:
		return "marshaler" + direction
	case transferring:
		return "transfer"
	case collecting:
		return "collector"
	}
	return "other work"
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustRead(t *testing.T, data []byte, objects bool) *Report {
	t.Helper()
	r, err := Read(bytes.NewReader(data), objects)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
