//go:build !race

package packtest

const underRace = false
