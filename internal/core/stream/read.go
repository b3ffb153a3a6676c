package stream

import "io"

// maxEmptyReads is how often a reader may return 0, nil in a row, as in package bufio.
const maxEmptyReads = 100

// Read reads at least one byte into p, which is not empty, or returns an error.
// That is [io.ErrNoProgress] if r keeps returning neither.
func Read(r io.Reader, p []byte) (int, error) {
	for range maxEmptyReads {
		if n, err := r.Read(p); n != 0 || err != nil {
			return n, err
		}
	}
	return 0, io.ErrNoProgress
}

// Progressing returns r for code that would read it for ever if it kept returning 0, nil.
func Progressing(r io.Reader) io.Reader { return progressing{r} }

type progressing struct{ r io.Reader }

func (r progressing) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	return Read(r.r, p)
}

// ReadFull fills p. Unlike [io.ReadFull] it returns io.EOF wherever the stream ends too
// early, so that an io.ErrUnexpectedEOF can only be the reader's own.
func ReadFull(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = Read(r, p[n:])
		n += more
	}
	if n == len(p) {
		return n, nil
	}
	return n, err
}
