// Eventlog keeps an account's history in a file. The file survives a torn write and a renamed field.
// It has no checksums, so any damage but a write that was cut short is an error.
//
//	go run ./examples/eventlog account.log 250 rent
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
)

//go:generate go tool kiln gen

// An Event is one change of the balance. Older files call its Note "memo".
//
//kiln:generate cbor
type Event struct {
	Cents int64  `json:"cents"`
	Note  string `json:"note" kiln:",alias=memo"`
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: eventlog FILE CENTS NOTE")
	}
	cents, err := strconv.ParseInt(os.Args[2], 10, 64)
	if err != nil {
		log.Fatal(err)
	}
	if err := record(os.Stdout, os.Args[1], Event{cents, os.Args[3]}); err != nil {
		log.Fatal(err)
	}
}

// record prints the history, and adds an event to it.
func record(out io.Writer, path string, event Event) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()

	var balance int64
	apply := func(e Event) {
		balance += e.Cents
		fmt.Fprintf(out, "%+d %s: %d\n", e.Cents, e.Note, balance)
	}
	if err := replay(file, apply); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	// Encode makes one call of Write, so only a crash can leave half an event.
	if err := cbor.NewEncoder(file).Encode(&event); err != nil {
		return err
	}
	apply(event)
	return file.Sync()
}

// replay applies each whole event, and cuts off a torn last one so that the file can be appended to.
func replay(file *os.File, apply func(Event)) error {
	for event, err := range cbor.Values[Event](file) {
		if torn, ok := errors.AsType[*kiln.TruncatedError](err); ok {
			return cutTail(file, torn.Offset)
		} else if err != nil {
			return err
		}
		apply(event)
	}
	return nil
}

// cutTail first copies the tail aside, because a damaged length looks like a torn write too.
func cutTail(file *os.File, offset int64) error {
	aside, err := os.OpenFile(file.Name()+".torn", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(aside, io.NewSectionReader(file, offset, math.MaxInt64-offset))
	if err := errors.Join(err, aside.Sync(), aside.Close()); err != nil {
		return err
	}
	return file.Truncate(offset)
}
