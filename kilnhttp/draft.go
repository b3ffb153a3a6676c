package kilnhttp

import (
	"bytes"
	"net"
)

// maxHeld is the longest answer that is held in memory. A value can be many times longer
// than the request that made it, as where {} stands for a struct with all its fields.
const maxHeld = 64 << 20

// A draft is an answer that has yet to be sent. It takes no more memory than its
// length, whereas one growing buffer takes up to five times that. Past maxHeld it only counts.
type draft struct {
	pieces net.Buffers
	length int64
}

func (d *draft) Write(piece []byte) (int, error) {
	d.length += int64(len(piece))
	if d.isHeld() {
		d.pieces = append(d.pieces, bytes.Clone(piece))
	} else {
		d.pieces = nil
	}
	return len(piece), nil
}

func (d *draft) isHeld() bool { return d.length <= maxHeld }

// dropLastByte must follow a write that was not empty.
func (d *draft) dropLastByte() {
	last := &d.pieces[len(d.pieces)-1]
	*last, d.length = (*last)[:len(*last)-1], d.length-1
}
