package arena

// A ledger counts the elements of a List, and sizes its blocks.
type ledger struct {
	used    int  // elements of the block that are cut off
	total   int  // elements cut during this call
	spilled bool // the open slice stands in working space

	epoch Epoch // of the block
	// epochStart is what total was when that began. recent is how many elements the epoch before it cut, or 0.
	epochStart, recent int

	size  int // of an element
	stack *stack
}

func (g *ledger) endCall(a *Arena) {
	if a.Share {
		g.epochStart -= g.total
	} else {
		g.epoch, g.epochStart, g.recent = 0, 0, 0
	}
	g.total = 0
}

// retire gives up the block, whose epoch has ended.
//
//go:noinline
func (g *ledger) retire(a *Arena) {
	if g.total > g.epochStart {
		g.recent = g.total - g.epochStart
	}
	g.epoch, g.epochStart, g.used = a.Epoch(), g.total, 0
}

// boundSpare bounds a block's spare elements by what an epoch has used, since the rest is lost when this one ends.
func (g *ledger) boundSpare(spare int) int {
	if g.recent == 0 {
		return spare
	}
	return min(spare, max(g.recent, g.total-g.epochStart))
}

// blockRoom leaves a word free, which the allocator adds to large blocks that hold pointers.
const blockRoom = BlockSize - 8

// nextBlock returns the size of the block for a slice of n elements, which have been added to total.
func (g *ledger) nextBlock(a *Arena, n, ahead int) int {
	// allocationCost is about how many bytes cost the collector as much as one more allocation.
	const allocationCost = 50
	before := g.total - n
	if before == 0 && !a.Share { // a call's first slice is exact
		return n
	}
	size := max(g.size, 1)
	spare := blockRoom/size - n
	if !a.Share {
		spare = min(spare, Likely(before, a.Input-ahead, ahead))
	}
	spare = g.boundSpare(spare)
	// A block saves an allocation for each further slice, and loses half a slice at its end.
	if spare < n || 2*allocationCost*spare < n*n*size {
		return n
	}
	return n + spare
}

// Likely returns how much more the input ahead will need, where the input that has been read needed some amount.
// The rest is taken to be like the start, but the start of a long input vouches only for so much.
func Likely(amount, read, ahead int) int {
	const mostGrowth = 4
	if ahead/mostGrowth >= read {
		return mostGrowth * min(amount, BlockSize)
	}
	return int(float32(amount) * float32(ahead) / float32(read))
}

const minScratch = 256 // bytes

// nextScratch returns the length of working space that must grow to hold n elements, and counts it.
//
//go:noinline
func (g *ledger) nextScratch(a *Arena, had, n int) int {
	length := max(n, 2*had, minScratch/max(g.size, 1))
	a.kept += (length - had) * g.size
	return length
}

// nextChunk decides how full working space goes on, for a slice that has some elements
// of a size so far. It returns 0 while the arena can keep twice that space, which is then
// best. Otherwise it returns the length of a further chunk, so that none is copied or left behind.
func (a *Arena) nextChunk(full, elements, size int) int {
	if full*size <= maxKept-a.kept {
		return 0
	}
	a.kept = maxKept + 1 // so that the next call starts afresh
	return max(elements/4, minScratch/max(size, 1), 1)
}
