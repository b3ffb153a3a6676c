package num

import (
	"sync/atomic"
	"time"
)

const minutesPerDay = 24 * 60

// zones has a place for each whole minute of less than a day, west and east.
var zones [2 * minutesPerDay]atomic.Pointer[time.Location]

// Zone is [time.FixedZone] without a name. That shares only the zones of whole
// hours, and allocates about 200 bytes for each time in another, such as +05:30.
func Zone(offset int) *time.Location {
	at := offset/60 + minutesPerDay
	if offset%60 != 0 || at < 0 || at >= len(zones) {
		return time.FixedZone("", offset)
	}
	zone := zones[at].Load()
	if zone == nil {
		zone = time.FixedZone("", offset)
		zones[at].Store(zone)
	}
	return zone
}
