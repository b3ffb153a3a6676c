package emit

func newXMLEmitter(u *unit) rootWriter { return newEmitter(u) }
