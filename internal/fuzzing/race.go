//go:build race

package fuzzing

// UnderRace reports whether the race detector is built in, which changes what a call allocates.
const UnderRace = true
