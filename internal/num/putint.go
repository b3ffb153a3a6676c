package num

import "strconv"

// PutUint writes u in decimal at b[i].
func PutUint(b []byte, i int, u uint64) (end int) { return len(strconv.AppendUint(b[:i], u, 10)) }

// PutInt writes n in decimal at b[i].
func PutInt(b []byte, i int, n int64) (end int) { return len(strconv.AppendInt(b[:i], n, 10)) }
