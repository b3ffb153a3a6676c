package kilnhttp

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"strconv"
)

// A mediaRange is one item of an Accept header.
type mediaRange struct {
	name    string
	quality float64
}

// parseAccept leaves out the items that are malformed.
func parseAccept(header http.Header) (ranges []mediaRange) {
	for _, item := range listedIn(header, "Accept") {
		name, parameters, err := mime.ParseMediaType(item)
		if err != nil {
			continue
		}
		if quality, err := strconv.ParseFloat(cmp.Or(parameters["q"], "1"), 64); err == nil && 0 <= quality && quality <= 1 {
			ranges = append(ranges, mediaRange{name, quality})
		}
	}
	return ranges
}

// A precision says how closely a range names a format. The closest one gives it its quality.
type precision uint8

const (
	unmentioned precision = iota
	byAnyType
	byAnyApplication
	bySuffix
	byName
)

// An offer is a format, with what the client thinks of it.
type offer struct {
	format    Format
	mediaType string // as the client spells it
	quality   float64
	precision precision
}

func rate(f Format, ranges []mediaRange) offer {
	best := offer{format: f, mediaType: f.String()}
	bestRelated := best
	for _, r := range ranges {
		o := offer{format: f, mediaType: f.String(), quality: r.quality}
		switch {
		case f.isNamed(r.name):
			o.precision, o.mediaType = byName, r.name
		case f.underlies(r.name):
			if r.quality > bestRelated.quality {
				bestRelated.quality, bestRelated.precision = r.quality, bySuffix
			}
			continue
		case r.name == "application/*":
			o.precision = byAnyApplication
		case r.name == "*/*":
			o.precision = byAnyType
		default:
			continue
		}
		if o.precision > best.precision || o.precision == best.precision && o.quality > best.quality {
			best = o
		}
	}
	// A type that is built on the format speaks for it, but to like that one less is not to like the format less.
	if best.precision != byName && bestRelated.beats(best) {
		return bestRelated
	}
	return best
}

func (o offer) ruledOut() bool { return o.precision != unmentioned && o.quality == 0 }

func (o offer) beats(other offer) bool {
	return o.quality > other.quality || o.quality == other.quality && o.precision > other.precision
}

// negotiate prefers quality, then precision, and then the server's order.
func negotiate(header http.Header, offered []Format) (offer, error) {
	ranges := parseAccept(header)
	var best offer
	found := false
	for _, f := range offered {
		if o := rate(f, ranges); !o.ruledOut() && (!found || o.beats(best)) {
			best, found = o, true
		}
	}
	if !found {
		err := fmt.Errorf("the Accept header rules out all of %s", listMediaTypes(offered))
		return best, &Error{Status: http.StatusNotAcceptable, Err: err}
	}
	return best, nil
}
