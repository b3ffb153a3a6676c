package wire

import (
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// This file finds what kind of value a typed destination is given, behind CBOR's tags.

// head reads the head of the value at i, behind any tags that are only labels, and returns
// where that is. So a Tag that it returns is part of the value. After a flaw its Kind is Invalid.
func (d *Decoder) head(i int) (h format.Head, at int) {
	h, flaw := d.format.Head(d.buf, i)
	for tags := 1; ; tags++ {
		if flaw != format.NoFlaw || h.Kind == format.End || h.Kind == format.Tag && tags > d.call.Depth {
			return format.Head{Next: d.call.Malformed()}, d.call.End
		}
		if h.Kind != format.Tag || h.IsBignum() {
			return h, i
		}
		var content format.Head
		content, flaw = d.format.Head(d.buf, h.Next)
		if flaw == format.NoFlaw && !format.IsLabel(h.Value, content.Kind) && !d.options.Mode.SkipsTags {
			return h, i
		}
		h, i = content, h.Next
	}
}

// innermostTag returns the last of the tags that head has passed from i to at. Its Kind is Invalid if there is none.
func (d *Decoder) innermostTag(i, at int) (tag format.Head) {
	for i < at && !d.call.Stopped {
		tag, _ = d.format.Head(d.buf, i)
		i = tag.Next
	}
	return tag
}

// refusesBase64 reports whether the text at at is tagged as base64, and notes that
// as a fault. The bytes that it spells are not the bytes that it consists of.
func (d *Decoder) refusesBase64(i, at int) bool {
	tag := d.innermostTag(i, at)
	if tag.Kind != format.Tag || tag.Value != format.TagBase64Text && tag.Value != format.TagBase64URLText || d.options.Mode.SkipsTags {
		return false
	}
	d.call.Refuse(i, format.TagError(&tag))
	return true
}

// behindTags returns the position of the value at i for a hand-written method, which may
// have written any tag itself. Only a bignum and a reference mean nothing without theirs.
func (d *Decoder) behindTags(i int) int {
	if d.id != format.CBORID {
		return i
	}
	for at := i; ; {
		h, flaw := d.format.Head(d.buf, at)
		if flaw == format.NoFlaw && h.Kind == format.Tag && !h.IsBignum() && !h.IsReference() {
			at = h.Next
			continue
		}
		if !d.tagsFit(i, at) {
			return d.call.End
		}
		return at
	}
}

// Mismatch skips a value that its destination cannot hold. Null is no error.
func (d *Decoder) Mismatch(i int) int {
	if d.IsNull(i) {
		return i + 1
	}
	h, at := d.head(i)
	end := d.skip(i)
	if d.IsNull(at) || d.call.Stopped {
		return end
	}
	found := h.Kind.String()
	switch {
	case d.call.Fault != nil: // only the first one is worded
	case h.Kind == format.Uint || h.Kind == format.Float:
		found = "the number " + d.format.KeyText(d.buf, at, nil)
	case h.Kind == format.Negative:
		found = "the number " + negative(h.Value).String()
	case h.Kind == format.Ext:
		found = "extension " + strconv.Itoa(h.Tag)
	case h.IsBignum():
		found = "a bignum"
	case h.Kind == format.Tag:
		d.refuseTag(i, &h)
		return end
	}
	d.call.Note(call.Fault{Kind: kiln.KindTypeMismatch, At: i, Value: i, Found: found})
	return end
}

// refuseTag notes that the value at i has a tag that cannot be dropped.
func (d *Decoder) refuseTag(i int, tag *format.Head) {
	d.refuseFor(i, func() error { return format.TagError(tag) })
}

// refuseFor notes that the value at i does not fit. Only a call's first fault is reported, so only its reason is built.
func (d *Decoder) refuseFor(i int, reason func() error) {
	var err error
	if d.call.Fault == nil {
		err = reason()
	}
	d.call.Refuse(i, err)
}
