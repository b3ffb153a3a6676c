//go:build !unix

package guard

func reserve(size, _ int) (area []byte, release func() error, err error) {
	return make([]byte, size), func() error { return nil }, nil
}
