package main

import (
	"bytes"
	"io"
)

// repeated returns a reader of the records, rounds times over, that holds them only once.
func repeated(records [][]byte, rounds int, f framing) io.Reader {
	block := append(bytes.Clone(f.separator), bytes.Join(records, f.separator)...)
	parts := []io.Reader{bytes.NewReader(f.start), bytes.NewReader(block[len(f.separator):])}
	for range rounds - 1 {
		parts = append(parts, bytes.NewReader(block))
	}
	return io.MultiReader(append(parts, bytes.NewReader(f.end))...)
}
