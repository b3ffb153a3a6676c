package main

import (
	"bytes"
	stdcsv "encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/jszwec/csvutil"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
)

// A library streams a table, one row at a time.
type library struct {
	name  string
	write func(io.Writer, iter.Seq[*order]) error
	read  func(io.Reader, func(*order)) error
}

// onEngine has a dialect for which nothing was generated.
var onEngine = csv.Options{Dialect: kiln.Dialect{Tags: "csv"}}

// libraries starts with the one that the others are compared with.
var libraries = []library{
	{"by hand, on encoding/csv", writeByHand, readByHand},
	kilnWith("Kiln: Encoder, Decoder", csv.Options{}),
	{"Kiln: EncodeSeq, Values", writeBySequence, readBySequence},
	kilnWith("Kiln, not generated", onEngine),
	{"csvutil", writeByCSVUtil, readByCSVUtil},
}

func kilnWith(name string, o csv.Options) library {
	write := func(out io.Writer, orders iter.Seq[*order]) error {
		e := o.NewEncoder(out)
		return errors.Join(encodeAll(e.Encode, orders), e.Flush())
	}
	return library{name, write, func(in io.Reader, use func(*order)) error { return decodeAll(o.NewDecoder(in).Decode, use) }}
}

func writeBySequence(out io.Writer, orders iter.Seq[*order]) error {
	return csv.EncodeSeq(csv.NewEncoder(out), orders)
}

func readBySequence(in io.Reader, use func(*order)) (err error) {
	o := new(order)
	for *o, err = range csv.Values[order](in) {
		if err != nil {
			return err
		}
		use(o)
	}
	return nil
}

func writeByCSVUtil(out io.Writer, orders iter.Seq[*order]) error {
	w := stdcsv.NewWriter(out)
	err := encodeAll(csvutil.NewEncoder(w).Encode, orders)
	w.Flush()
	return errors.Join(err, w.Error())
}

func readByCSVUtil(in io.Reader, use func(*order)) error {
	r := stdcsv.NewReader(in)
	r.ReuseRecord = true
	d, err := csvutil.NewDecoder(r)
	if err != nil {
		return err
	}
	return decodeAll(d.Decode, use)
}

func encodeAll(encode func(any) error, orders iter.Seq[*order]) error {
	for o := range orders {
		if err := encode(o); err != nil {
			return err
		}
	}
	return nil
}

func decodeAll(decode func(any) error, use func(*order)) error {
	for o := new(order); ; use(o) {
		if err := decode(o); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// repeated yields some orders so many times.
func repeated(orders []order, times int) iter.Seq[*order] {
	return func(yield func(*order) bool) {
		for i := range len(orders) * times {
			if !yield(&orders[i%len(orders)]) {
				return
			}
		}
	}
}

// check returns the table of some orders, once all libraries have written just that and read it back.
func check(orders []order) (table []byte, err error) {
	if !csv.For[order](csv.Options{}).Generated() || csv.For[order](onEngine).Generated() {
		return nil, fmt.Errorf("generated code is not where it is said to be: %v", kiln.Verify())
	}
	for _, l := range libraries {
		var out bytes.Buffer
		if err := l.write(&out, repeated(orders, 1)); err != nil || table != nil && !bytes.Equal(out.Bytes(), table) {
			return nil, fmt.Errorf("%s wrote another table: %v", l.name, err)
		}
		table = out.Bytes()
		var back []order
		if err := l.read(&out, func(o *order) { back = append(back, *o) }); err != nil || !slices.Equal(back, orders) {
			return nil, fmt.Errorf("%s read other rows: %v", l.name, err)
		}
	}
	return table, nil
}
