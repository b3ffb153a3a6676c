// Freeze keeps Kiln's promise of compatibility, which docs/compatibility.md describes.
// It is run in the module's root.
//
//	go run ./internal/freeze -check   fails if the API is not as the folder api records it
//	go run ./internal/freeze          records what is new, and freezes the output of a new rt.Version
//	go run ./internal/freeze -anew    makes the record and the newest frozen output again
//
// Only -anew withdraws a promise, so it is for what has not been released. Nothing rewrites frozen bytes.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os/exec"
	"strings"
)

const recordDir = "api"

func main() {
	log.SetFlags(0)
	checkOnly := flag.Bool("check", false, "write nothing, and fail if the API differs from its record")
	anew := flag.Bool("anew", false, "make the record and the newest frozen output again")
	if flag.Parse(); flag.NArg() > 0 || *checkOnly && *anew {
		log.Fatal("usage: freeze [-check | -anew]")
	}
	var err error
	if *checkOnly {
		err = check()
	} else {
		err = freeze(*anew)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func check() error {
	current, changes, err := compareWithRecord()
	if current == nil {
		return err
	}
	return errors.Join(err, changes.broken(), changes.unrecorded())
}

func freeze(anew bool) error {
	if err := makeNewestSet(anew); err != nil {
		return err
	}
	current, changes, err := compareWithRecord()
	if !anew {
		err = errors.Join(err, changes.broken())
	}
	if err != nil {
		return err
	}
	if err := current.write(recordDir); err != nil {
		return err
	}
	for _, line := range changes.removed {
		fmt.Println("withdrawn:", line)
	}
	fmt.Printf("%d promises are new, and %d withdrawn.\n", len(changes.added), len(changes.removed))
	return addMissingBytes()
}

// compareWithRecord returns the API as it is, if that could be read, together with any flaws that it has.
func compareWithRecord() (record, changes, error) {
	recorded, err := readRecord(recordDir)
	if err != nil {
		return nil, changes{}, err
	}
	m, err := loadModule()
	if err != nil {
		return nil, changes{}, err
	}
	current, flaws := describe(m)
	if current["command"], err = describeCommand(); err != nil {
		return nil, changes{}, err
	}
	current["tags"] = describeTags()
	return current, compare(recorded, current), errors.Join(flaws, checkTagsAreFrozen(m.frozenTags))
}

// goCommand runs the go command, and returns its output.
func goCommand(args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		if args[0] == "list" { // whose JSON would bury the message
			output = nil
		}
		return "", fmt.Errorf("go %s: %w\n%s%s", args[0], err, output, &stderr)
	}
	return string(output), nil
}

// listing returns an error that lists items under a heading, or nil if there are none.
func listing(heading string, items []string) error {
	if len(items) == 0 {
		return nil
	}
	return fmt.Errorf("%s\n\t%s", heading, strings.Join(items, "\n\t"))
}
