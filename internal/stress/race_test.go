//go:build race

package stress

// thinning is the share of the cases that run, as one in so many. The race detector makes each far slower.
const thinning = 8
