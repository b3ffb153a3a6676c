package workload

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"

	"github.com/kiln/kiln/internal/test/shareddata"
)

// A Source returns the same JSON documents on every call. The error is
// [os.ErrNotExist] if they come from the public test data, and that is not installed.
type Source func() ([][]byte, error)

// Literal gives one document.
func Literal(document string) Source {
	return func() ([][]byte, error) { return [][]byte{[]byte(document)}, nil }
}

// File gives a file of the public test data as one document.
func File(name string) Source {
	return func() ([][]byte, error) {
		path, err := shareddata.Find(name)
		if err != nil {
			return nil, err
		}
		document, err := os.ReadFile(path)
		return [][]byte{document}, err
	}
}

// Lines gives each line of such a file as a document.
func Lines(name string) Source {
	return File(name).Then(func(file [][]byte) ([][]byte, error) {
		return bytes.Split(bytes.TrimSpace(file[0]), []byte("\n")), nil
	})
}

// Seeded gives n documents that are made up.
func Seeded[T any](n int, build func(*rand.Rand) T) Source {
	return func() ([][]byte, error) {
		r, values := rand.New(rand.NewPCG(1, 1)), make([]T, n)
		for i := range values {
			values[i] = build(r)
		}
		return marshalEach(values)
	}
}

// Records gives the parts of one document that a function picks, each as a document.
func Records[D, R any](s Source, pick func(D) []R) Source {
	return s.Then(func(documents [][]byte) ([][]byte, error) {
		var whole D
		if err := json.Unmarshal(documents[0], &whole); err != nil {
			return nil, err
		}
		return marshalEach(pick(whole))
	})
}

// Then gives what a function makes of a source's documents.
func (s Source) Then(change func([][]byte) ([][]byte, error)) Source {
	return func() ([][]byte, error) {
		documents, err := s()
		if err != nil {
			return nil, err
		}
		return change(documents)
	}
}

func marshalEach[T any](values []T) (_ [][]byte, err error) {
	documents := make([][]byte, len(values))
	for i := range values {
		if documents[i], err = json.Marshal(&values[i]); err != nil {
			return nil, err
		}
	}
	return documents, nil
}
