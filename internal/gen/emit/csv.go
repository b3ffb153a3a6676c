package emit

func newCSVEmitter(u *unit) rootWriter { return newEmitter(u) }
