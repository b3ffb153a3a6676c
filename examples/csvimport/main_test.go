package main

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestExportIsRead(t *testing.T) {
	file, err := os.Open("invoices.csv")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	invoices, err := read(file)
	want := Invoice{1042, "Miller; Sons", 89.9, time.Date(2026, time.February, 3, 0, 0, 0, 0, time.UTC)}
	if err != nil || len(invoices) != 2 || invoices[0].Amount != 1234.5 || invoices[1] != want {
		t.Errorf("got %v, %v", invoices, err)
	}
}

func TestEveryBadRowIsNamed(t *testing.T) {
	invoices, err := read(strings.NewReader("Number,Customer,Amount,Due Date\n1,A,soon,2026-01-31\n2,B,5,2026-01-31\n,C,5,2026-01-31\n"))
	if err == nil || invoices != nil {
		t.Fatalf("got %v, %v", invoices, err)
	}
	for _, want := range []string{`column "Amount": "soon" is not a number`, "line 2", `"Number"`, "line 4"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%s is not in:\n%v", want, err)
		}
	}
}

func TestAMissingColumnIsNamedOnce(t *testing.T) {
	_, err := read(strings.NewReader("Number,Customer,Amount\n1,A,5\n2,B,5\n"))
	if err == nil || strings.Count(err.Error(), `"DueDate"`) != 1 {
		t.Errorf("got %v", err)
	}
}
