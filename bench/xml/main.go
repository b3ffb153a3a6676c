// Xml measures Kiln's XML against encoding/xml, and prints the results as Markdown.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"time"
)

func main() {
	quick := flag.Bool("quick", false, "make a token run, whose figures mean little")
	megabytes := flag.Int("stream", 1000, "the size of the document for Elements, in `MB`")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	log.SetFlags(0)

	each := 250 * time.Millisecond
	if *quick {
		each, *megabytes = 10*time.Millisecond, 5
	}
	fmt.Printf("Kiln against encoding/xml of %s, on one core, on ColorGroup, on an Atom feed of 1 MB with attributes, namespaces, "+
		"times and escaped text, and on four documents of 200 records that each stress one kind of markup. "+
		"Each Unmarshal has a fresh destination, and all results are checked to be the same.\n\n", runtime.Version())
	if err := compareCalls(each); err != nil {
		log.Fatal(err)
	}
	fmt.Println()
	if err := measureStream(*megabytes); err != nil {
		log.Fatal(err)
	}
}

// ratio spells how many times faster Kiln is.
func ratio(times float64) string {
	switch {
	case times < 0.90:
		return fmt.Sprintf("%.2f (slower)", times)
	case times <= 1.10:
		return fmt.Sprintf("%.2f (tie)", times)
	}
	return fmt.Sprintf("%.2f", times)
}
