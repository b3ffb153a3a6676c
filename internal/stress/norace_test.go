//go:build !race

package stress

const thinning = 1
