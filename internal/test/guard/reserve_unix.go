//go:build unix

package guard

import (
	"errors"

	"golang.org/x/sys/unix"
)

func reserve(size, page int) (area []byte, release func() error, err error) {
	pages, err := unix.Mmap(-1, 0, page+size+page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, nil, err
	}
	area, release = pages[page:page+size:page+size], func() error { return unix.Munmap(pages) }
	if err := unix.Mprotect(area, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return nil, nil, errors.Join(err, release())
	}
	return area, release, nil
}
