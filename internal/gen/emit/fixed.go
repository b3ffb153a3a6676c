package emit

func newFixedEmitter(u *unit) rootWriter { return newEmitter(u) }
