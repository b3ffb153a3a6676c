// Service does each kind of work that a profile's analysis must tell apart, and
// writes cpu.prof and allocs.prof into a folder. A label on each CPU sample names its job.
// Run it with GODEBUG=memprofilerate=0, which keeps the warm-up out of the profile.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/binary"
	"encoding/csv"
	"encoding/gob"
	"encoding/json"
	"encoding/xml"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"time"

	kilnjson "github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
)

type order struct {
	ID    int
	Items []string
}

var (
	sample   = order{7, strings.Fields(strings.Repeat("bolt nut washer ", 300))}
	document = must(json.Marshal(sample))
	kept     []byte
)

// work is the program's own, and no serializer's.
//
//go:noinline
func work() {
	kept = make([]byte, 256<<10)
	sum := sha512.Sum512(kept)
	kept[0] = byte(binary.BigEndian.Uint64(sum[:]))
}

type signed struct{}

func (signed) MarshalJSON() ([]byte, error) { work(); return []byte("0"), nil }

type wrapped struct{}

func (wrapped) MarshalText() ([]byte, error) {
	var out bytes.Buffer
	check(gob.NewEncoder(&out).Encode(sample))
	return nil, nil
}

var jobs = []struct {
	name string
	run  func()
}{
	{"encode", encode}, {"decode", decode}, {"xml", encodeXML}, {"csv", readCSV}, {"binary", readBinary},
	{"kiln", encodeKiln}, {"stream", stream}, {"loop", loop}, {"method", method}, {"nested", nested},
	{"gzip", compress}, {"work", work},
}

func encode()    { must(json.Marshal(sample)) }
func decode()    { check(json.Unmarshal(document, new(order))) }
func encodeXML() { must(xml.Marshal(sample)) }
func readCSV()   { must(csv.NewReader(strings.NewReader(rows)).ReadAll()) }
func readBinary() {
	check(binary.Read(bytes.NewReader(document), binary.BigEndian, new([500]struct{ A, B int16 })))
}
func encodeKiln() { must(msgpack.Marshal(&sample)) }
func method()     { must(json.Marshal(signed{})) }
func nested()     { must(json.Marshal(wrapped{})) }
func compress()   { check(json.NewEncoder(must(gzip.NewWriterLevel(io.Discard, 9))).Encode(7)) }

var rows = strings.Repeat("bolt,nut,washer\n", 300)

func stream() {
	for _, err := range kilnjson.Values[order](bytes.NewReader(document)) {
		check(err)
	}
}

func loop() {
	for range kilnjson.Values[int](strings.NewReader("1 2 3 4")) {
		work()
	}
}

func main() {
	for _, job := range jobs {
		job.run()
	}
	runtime.MemProfileRate = 1
	for _, job := range jobs {
		for range 5 {
			job.run()
		}
	}
	runtime.GC()
	check(pprof.Lookup("allocs").WriteTo(must(os.Create(filepath.Join(os.Args[1], "allocs.prof"))), 0))
	runtime.MemProfileRate = 0

	check(pprof.StartCPUProfile(must(os.Create(filepath.Join(os.Args[1], "cpu.prof")))))
	defer pprof.StopCPUProfile()
	for _, job := range jobs {
		pprof.Do(context.Background(), pprof.Labels("job", job.name), func(context.Context) {
			for start := time.Now(); time.Since(start) < 150*time.Millisecond; {
				job.run()
			}
		})
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
