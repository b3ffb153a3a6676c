package csv_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/kiln/kiln/csv"
)

type Invoice struct {
	Number   int       `csv:"number" kiln:",required"`
	Customer string    `csv:"customer"`
	Total    float64   `csv:"total"`
	Due      time.Time `csv:"due" kiln:",format=date"`
}

func ExampleMarshal() {
	due := time.Date(2025, time.March, 4, 0, 0, 0, 0, time.UTC)
	data, err := csv.Marshal([]Invoice{{1, "Smith, J.", 19.5, due}, {2, "=1+1", -3, due}})
	if err != nil {
		log.Fatal(err)
	}
	os.Stdout.Write(data)
	// Output:
	// number,customer,total,due
	// 1,"Smith, J.",19.5,2025-03-04
	// 2,'=1+1,-3,2025-03-04
}

// This is how Excel saves a table in Germany.
func ExampleUnmarshal() {
	data := []byte("Open invoices;;;\r\n;;;\r\nNumber;Due;Customer;Total\r\n1;24.03.2025;M\xfcller;1.234,50\r\n")
	var invoices []Invoice
	if err := (csv.Options{Charset: "windows-1252"}).Unmarshal(data, &invoices); err != nil {
		log.Fatal(err)
	}
	fmt.Println(invoices)
	// Output: [{1 Müller 1234.5 2025-03-24 00:00:00 +0000 UTC}]
}

func ExampleOptions() {
	data := []byte("number,due,customer,total\n1,03/04/2025,Ann,$5\n")
	var invoices []Invoice
	fmt.Println(csv.Unmarshal(data, &invoices))

	err := csv.Options{DateOrder: csv.DayFirst}.Unmarshal(data, &invoices)
	fmt.Println(invoices[0].Due.Month(), err)
	// Output:
	// csv: column "due": "03/04/2025" is ambiguous: nothing shows whether the day or the month comes first; set Options.DateOrder (line 2, column 3, at [0].due)
	// April <nil>
}

func ExampleValues() {
	for invoice, err := range csv.Values[Invoice](strings.NewReader("number,total,customer,due\n1,9.5,,\n2,n/a,,\n3,4,,\n")) {
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(invoice.Number, invoice.Total)
	}
	// Output:
	// 1 9.5
	// csv: column "total": "n/a" is not a number; if it stands for no value, set Options.Null (record 2, line 3, column 3, at total)
	// 3 4
}

func ExampleEncoder() {
	type Reading struct {
		Sensor string
		Value  *float64
	}
	e := csv.Options{Separator: ';', Decimal: ','}.NewEncoder(os.Stdout)
	for _, reading := range []Reading{{"roof", new(21.5)}, {"cellar", nil}} {
		if err := e.Encode(&reading); err != nil {
			log.Fatal(err)
		}
	}
	if err := e.Flush(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Sensor;Value
	// roof;21,5
	// cellar;
}

func ExampleFor() {
	type Point struct{ X, Y int }
	points := csv.For[Point](csv.Options{NoHeader: true})
	for point, err := range points.Values(strings.NewReader("1\t2\n3\t4\n")) {
		fmt.Println(point, err)
	}
	// Output:
	// {1 2} <nil>
	// {3 4} <nil>
}
