// Orders reads an order with generated code, writes it back, and checks the
// result against encoding/json.
//
//	go run ./examples/orders examples/orders/order.json
package main

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/kiln/kiln/json"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: orders FILE")
		os.Exit(2)
	}
	if err := roundTrip(os.Stdout, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "orders:", err)
		os.Exit(1)
	}
}

func roundTrip(w io.Writer, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var order Order
	if err := json.Unmarshal(data, &order); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	written, err := json.Marshal(&order)
	if err != nil {
		return err
	}
	if standard, err := stdjson.Marshal(&order); err != nil || !bytes.Equal(written, standard) {
		return errors.Join(errors.New("encoding/json writes something else"), err)
	}
	fmt.Fprintf(w, "%s\n", written)
	fmt.Fprintln(w, "The same bytes as encoding/json. Generated code:", json.For[Order](json.Options{}).Generated())
	return nil
}
