//go:build race

package packtest

const underRace = true
