package wire

import (
	"encoding/xml"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/typecache"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Field says how one field of a struct is written.
type Field struct {
	Mode        schema.XMLMode
	Space, Name string
	Parents     []string
	// OmitEmpty leaves out the empty items of a slice.
	OmitEmpty bool
}

// Keys are the fields of one struct, and after them the tag of its XMLName if that has a name.
type Keys struct {
	Fields []Field
	keys   atomic.Pointer[[]Key]
}

// Get returns the key of each field.
func (k *Keys) Get() []Key {
	if keys := k.keys.Load(); keys != nil {
		return *keys
	}
	return k.build()
}

func (k *Keys) build() []Key {
	keys := make([]Key, len(k.Fields))
	for n, f := range k.Fields {
		keys[n] = NewKey(f)
	}
	k.keys.Store(&keys)
	return keys
}

// A Key is what stands around a value: the tags of an element, or an attribute's name and quotes.
type Key struct {
	open, close keyset.Text
	// detour is huge for a key that must be written the long way. Added to
	// the position, it fails the check for room, which is there anyway.
	detour int64

	mode      schema.XMLMode
	omitEmpty bool
	name      xml.Name
	parents   []Key
	// element stands in for an innerxml field that holds no text.
	element *Key
	// given marks a start element from the user, which outranks XMLName and may have attrs.
	given bool
	attrs []xml.Attr
	// unnamed is the type that could give an outermost element no name.
	unnamed reflect.Type
}

var longWay = keyset.Awkward.Detour

// NewKey returns the key of a field.
func NewKey(f Field) Key {
	k := Key{mode: f.Mode, omitEmpty: f.OmitEmpty && f.Mode.IsElement(), name: xml.Name{Space: f.Space, Local: f.Name}, detour: longWay}
	switch {
	case f.Mode == schema.XMLCharData:
		k.detour = 0
	case f.Mode == schema.XMLInner:
		k.element = new(NewKey(Field{Space: f.Space, Name: f.Name}))
	case f.Mode.IsAttr() && f.Space == xmlSpace:
		k.setText(" xml:"+f.Name+`="`, `"`)
	case f.Space != "" || f.Name == "":
	case f.Mode.IsElement():
		k.setText("<"+f.Name+">", "</"+f.Name+">")
	case f.Mode.IsAttr():
		k.setText(" "+f.Name+`="`, `"`)
	}
	for _, parent := range f.Parents {
		k.parents = append(k.parents, NewKey(Field{Name: parent}))
	}
	return k
}

func (k *Key) setText(open, end string) {
	k.open, k.close = keyset.NewText([]byte(open)), keyset.NewText([]byte(end))
	k.detour = max(k.open.Detour, k.close.Detour)
}

// OmitsEmpty reports whether the empty items of a slice are left out.
func (k *Key) OmitsEmpty() bool { return k.omitEmpty }

// givenKey returns the key of an element that is to start as the user says.
func givenKey(start xml.StartElement) Key {
	return Key{detour: longWay, name: start.Name, attrs: start.Attr, given: true}
}

// nameless is the key of an outermost value that is an interface, whose dynamic type will name it.
var nameless = Key{detour: longWay}

// TakesTypeName reports whether the element is named after the type that an interface holds.
func (k *Key) TakesTypeName() bool { return k == &nameless }

var (
	rootKeys   typecache.Table[Key]
	rootKeysMu sync.Mutex
)

// RootKey returns the key of a value that no field names. It has the name of the type.
func RootKey(t reflect.Type) *Key {
	if k := rootKeys.Get(t); k != nil {
		return k
	}
	rootKeysMu.Lock()
	defer rootKeysMu.Unlock()
	k := rootKeys.Get(t)
	if k == nil {
		k = newRootKey(t)
		rootKeys.Put(t, k)
	}
	return k
}

func newRootKey(t reflect.Type) *Key {
	for addressable, seen := false, map[reflect.Type]bool{}; !seen[t] && t.Kind() != reflect.Interface; {
		seen[t] = true
		var methods schema.XMLNode
		methods.Value, methods.Pointer = schema.Reflect(t).Methods()
		name := t.Name()
		switch kind := t.Kind(); {
		case kind == reflect.Pointer:
			t, addressable = t.Elem(), true
			continue
		case schema.IsOpt(schema.Reflect(t)):
			t, addressable = t.Field(0).Type, true
			continue
		case methods.ElementWriter(addressable) != schema.NoMethod: // which is given the name with its type arguments
		case (kind == reflect.Slice || kind == reflect.Array) && t.Elem().Kind() != reflect.Uint8:
			t, addressable = t.Elem(), addressable || kind == reflect.Slice
			continue
		default:
			name, _, _ = strings.Cut(name, "[")
		}
		k := NewKey(Field{Name: name})
		if name == "" {
			k.unnamed = t
		}
		return &k
	}
	return &nameless
}
