package transcode

import (
	"math/big"
	"time"
)

// A writer appends values to a conversion's output, in one family of formats.
type writer interface {
	null()
	bool(v bool)
	int(n int64)
	bigInt(n *big.Int)
	float(v float64, narrow bool)
	string(text []byte) // which is valid UTF-8, if the target needs that
	bytes(data []byte)
	time(t time.Time)

	open(c *container)
	// next starts an element or a key, and returns its position.
	next(c *container) (start int)
	// endKey follows the key that was written from start on.
	endKey(start int)
	close(c *container)
}

// A container is an array or a map that is being written.
type container struct {
	isMap   bool
	claimed int // the count that the input has announced, or unknown
	count   int // elements or members so far
	start   int // in the output
	// indefinite says that a CBOR head without a count has been written.
	indefinite bool
}

const unknown = -1

func (c *conversion) openArray(claimed int) container { return c.open(container{claimed: claimed}) }

func (c *conversion) openMap(claimed int) container {
	return c.open(container{isMap: true, claimed: claimed})
}

func (c *conversion) open(k container) container {
	k.start = len(c.out)
	c.writer.open(&k)
	return k
}
