package main

import "testing"

// counting counts the calls of Unmarshal.
type counting struct {
	codec
	calls int
}

func (c *counting) Unmarshal(data []byte, o *order) error {
	c.calls++
	return c.codec.Unmarshal(data, o)
}

func TestUnmarshalDecodesAsMuchAsEachReader(t *testing.T) {
	const rounds = 3
	for _, f := range formats {
		var records [][]byte
		for _, o := range sampleOrders(500) {
			record, err := f.codec.Marshal(&o)
			if err != nil {
				t.Fatal(err)
			}
			records = append(records, record)
		}
		for _, way := range readers(f) {
			c := &counting{codec: f.codec}
			if _, err := race(c, records, rounds, way); err != nil || c.calls != rounds*len(records) {
				t.Errorf("%s, %s: %d calls and error %v, want %d", f.name, way.name, c.calls, err, rounds*len(records))
			}
		}
	}
}
