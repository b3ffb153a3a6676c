// Csvimport reads invoices from a spreadsheet's export, and names every row that needs mending.
//
//	go run ./examples/csvimport examples/csvimport/invoices.csv
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
)

//go:generate go tool kiln gen

// An Invoice is one row. Its columns may come in any order and spelling, such as "Due Date".
// Without required, a blank cell would be a zero.
//
//kiln:generate csv
type Invoice struct {
	Number   int       `kiln:",required"`
	Customer string    `kiln:",required"`
	Amount   float64   `kiln:",required"`
	DueDate  time.Time `kiln:",required,format=date"`
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: csvimport FILE")
	}
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	invoices, err := read(file)
	if err != nil {
		log.Fatalf("%s was not imported:\n%v", file.Name(), err)
	}
	for _, invoice := range invoices {
		fmt.Printf("%d %s owes %.2f by %s\n", invoice.Number, invoice.Customer, invoice.Amount, invoice.DueDate.Format(time.DateOnly))
	}
}

// read returns all the invoices, or else the first problems. Each names its line, its column and the cause.
func read(r io.Reader) (invoices []Invoice, err error) {
	const enough = 20
	var problems []error
	for invoice, err := range csv.Values[Invoice](r) {
		if err == nil {
			invoices = append(invoices, invoice)
			continue
		}
		problems = append(problems, err)
		// A missing column is an error without a path, and would be the same in every row.
		if e, ok := errors.AsType[*kiln.Error](err); len(problems) == enough || ok && e.Kind == kiln.KindMissingField && e.Path == "" {
			break
		}
	}
	if problems != nil {
		return nil, errors.Join(problems...)
	}
	return invoices, nil
}
