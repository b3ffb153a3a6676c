package num

import "github.com/kiln/kiln/internal/mem"

// PutInt writes n in decimal at b[i].
func PutInt(b []byte, i int, n int64) (end int) {
	if n < 0 {
		b[i] = '-'
		i++
		n = -n // the smallest int64 stays as it is, which is right as a uint64
	}
	return PutUint(b, i, uint64(n))
}

// PutUint writes u in decimal at b[i].
func PutUint(b []byte, i int, u uint64) (end int) {
	switch {
	case u < 1e3:
		return putFirstGroup(b, i, u)
	case u < 1e6:
		thousands := uint64(uint32(u) / 1e3)
		i = putFirstGroup(b, i, thousands)
		putGroup(b, i, u-thousands*1e3)
		return i + 3
	case u < 1e9:
		millions, thousands := uint64(uint32(u)/1e6), uint64(uint32(u)/1e3)
		i = putFirstGroup(b, i, millions)
		putGroup(b, i, thousands-millions*1e3)
		putGroup(b, i+3, u-thousands*1e3)
		return i + 6
	}

	billions := u / 1e9
	if billions < 1e3 {
		i = putFirstGroup(b, i, billions)
	} else {
		i = PutUint(b, i, billions)
	}
	u -= billions * 1e9
	millions, thousands := uint64(uint32(u)/1e6), uint64(uint32(u)/1e3)
	putGroup(b, i, millions)
	putGroup(b, i+3, thousands-millions*1e3)
	putGroup(b, i+6, u-thousands*1e3)
	return i + 9
}

// groups[n] holds the three digits of n as text, and in its top byte how many
// of them are leading zeros. Its length lets a mask stand in for a bounds check.
var groups = func() (table [1024]uint32) {
	for n := range uint32(1000) {
		table[n] = ('0' + n/100) | ('0'+n/10%10)<<8 | ('0'+n%10)<<16
		if n < 10 {
			table[n] |= 2 << 24
		} else if n < 100 {
			table[n] |= 1 << 24
		}
	}
	return table
}()

// putGroup writes n, which is below 1000, as three digits.
func putGroup(b []byte, i int, n uint64) {
	mem.Store32(b, i, groups[n%1024])
}

// putFirstGroup writes n, which is below 1000, without leading zeros.
func putFirstGroup(b []byte, i int, n uint64) (end int) {
	group := groups[n%1024]
	skip := group >> 24
	mem.Store32(b, i, group>>(8*skip%32))
	return i + 3 - int(skip)
}
