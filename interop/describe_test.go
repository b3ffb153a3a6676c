package interop

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A detail says which differences between two values count.
type detail struct {
	zones      bool // a time's offset, besides its instant
	nilIsEmpty bool
}

// describe renders a value without its Go types, so that what libraries put
// into an interface can be compared. python/echo.py renders in the same way.
func (d detail) describe(v any) string { return d.render(reflect.ValueOf(v)) }

func (d detail) render(v reflect.Value) string {
	switch {
	case !v.IsValid(), isCollection(v) && v.IsNil() && !d.nilIsEmpty:
		return "nil"
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat() && math.IsNaN(v.Float()):
		return "nan"
	case v.CanFloat():
		return fmt.Sprintf("float(%016x)", math.Float64bits(v.Float()))
	}
	switch v.Kind() {
	case reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case reflect.String:
		return renderText(v.String())
	case reflect.Pointer, reflect.Interface:
		return d.render(v.Elem())
	case reflect.Slice, reflect.Array:
		return d.renderList(v)
	case reflect.Map:
		var entries []string
		for key, element := range v.Seq2() {
			entries = append(entries, d.render(key)+":"+d.render(element))
		}
		return renderEntries(entries)
	}
	return d.renderStruct(v)
}

func (d detail) renderList(v reflect.Value) string {
	if v.Type().Elem().Kind() == reflect.Uint8 {
		data := make([]byte, v.Len())
		reflect.Copy(reflect.ValueOf(data), v)
		return "bytes(" + hex.EncodeToString(data) + ")"
	}
	elements := make([]string, v.Len())
	for i := range elements {
		elements[i] = d.render(v.Index(i))
	}
	return "[" + strings.Join(elements, " ") + "]"
}

func (d detail) renderStruct(v reflect.Value) string {
	switch v := v.Interface().(type) {
	case time.Time:
		_, offset := v.Zone()
		if !d.zones {
			offset = 0
		}
		return fmt.Sprintf("time(%d %d %d)", v.Unix(), v.Nanosecond(), offset)
	case big.Int:
		return v.String()
	case netip.Addr:
		return "bytes(" + hex.EncodeToString(v.AsSlice()) + ")"
	}
	var entries []string
	for field, value := range v.Fields() {
		if field.IsExported() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			entries = append(entries, renderText(cmp.Or(name, field.Name))+":"+d.render(value))
		}
	}
	return renderEntries(entries)
}

func renderEntries(entries []string) string {
	slices.Sort(entries)
	return "{" + strings.Join(entries, " ") + "}"
}

func renderText(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' }) {
		return "text(" + hex.EncodeToString([]byte(s)) + ")"
	}
	return `"` + s + `"`
}

// requireSame stops the test at a difference, and shows its surroundings.
func requireSame(t *testing.T, what, got, want string) {
	t.Helper()
	if got == want {
		return
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	from := max(i-60, 0) &^ 1 // whole bytes, in hex
	t.Fatalf("%s, from character %d:\n got %.160s\nwant %.160s", what, from, got[from:], want[from:])
}

func TestDescriptionsTellValuesApart(t *testing.T) {
	seen := map[string]any{}
	for _, v := range []any{
		nil, false, 0, 0.0, math.Copysign(0, -1), math.NaN(), -1, uint64(math.MaxUint64), "", "0", "\x00", `" "`,
		[]byte{}, []byte("0"), []int{}, []int{48}, []string{"", ""}, []string{`" "`}, map[int]int{}, map[int]int{0: 1}, map[string]int{"0": 1},
		epoch, epoch.Add(1), epoch.In(time.FixedZone("", 60)),
	} {
		text := detail{zones: true}.describe(v)
		if other, ok := seen[text]; ok {
			t.Errorf("%#v and %#v are both %s", other, v, text)
		}
		seen[text] = v
	}
}
