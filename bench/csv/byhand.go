package main

import (
	"encoding/csv"
	"io"
	"iter"
	"strconv"
	"time"
)

var columns = []string{"id", "customer", "email", "country", "quantity", "price", "weight", "paid", "placed", "note"}

// writeByHand is what a programmer who cares about speed writes on encoding/csv.
func writeByHand(out io.Writer, orders iter.Seq[*order]) error {
	w := csv.NewWriter(out)
	if err := w.Write(columns); err != nil {
		return err
	}
	record := make([]string, len(columns))
	for o := range orders {
		record[0] = strconv.FormatInt(o.ID, 10)
		record[1], record[2], record[3] = o.Customer, o.Email, o.Country
		record[4] = strconv.Itoa(o.Quantity)
		record[5] = strconv.FormatFloat(o.Price, 'f', -1, 64)
		record[6] = strconv.FormatFloat(o.Weight, 'f', -1, 64)
		record[7] = strconv.FormatBool(o.Paid)
		record[8] = o.Placed.Format(time.RFC3339Nano)
		record[9] = o.Note
		if err := w.Write(record); err != nil {
			return err
		}
	}
	w.Flush()
	return w.Error()
}

// readByHand takes the order of the columns on trust.
func readByHand(in io.Reader, use func(*order)) error {
	r := csv.NewReader(in)
	r.ReuseRecord = true
	if _, err := r.Read(); err != nil {
		return err
	}
	for o := new(order); ; use(o) {
		record, err := r.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := o.parse(record); err != nil {
			return err
		}
	}
}

func (o *order) parse(record []string) (err error) {
	o.Customer, o.Email, o.Country, o.Note = record[1], record[2], record[3], record[9]
	if o.ID, err = strconv.ParseInt(record[0], 10, 64); err != nil {
		return err
	}
	if o.Quantity, err = strconv.Atoi(record[4]); err != nil {
		return err
	}
	if o.Price, err = strconv.ParseFloat(record[5], 64); err != nil {
		return err
	}
	if o.Weight, err = strconv.ParseFloat(record[6], 64); err != nil {
		return err
	}
	if o.Paid, err = strconv.ParseBool(record[7]); err != nil {
		return err
	}
	o.Placed, err = time.Parse(time.RFC3339, record[8])
	return err
}
