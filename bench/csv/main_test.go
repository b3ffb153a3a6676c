package main

import "testing"

func TestLibrariesAgree(t *testing.T) {
	if _, err := check(sampleOrders(500)); err != nil {
		t.Error(err)
	}
}

func BenchmarkTable(b *testing.B) {
	orders := sampleOrders(rowsPerTurn)
	text, err := check(orders)
	if err != nil {
		b.Fatal(err)
	}
	for _, j := range jobs(orders, text) {
		for _, l := range libraries {
			b.Run(j.name+"/"+l.name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if err := j.run(l, 1, func() {}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
