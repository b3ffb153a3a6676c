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
	// open and close are put as whole words. open is [keyset.Slow] where that does not do:
	// for long names, for a namespace, and in the modes that check or split their text.
	open, close keyset.Text
	// start is open at any length, with the declaration of its namespace. It is empty for a name that only a value has.
	start string
	// prefix is the one that start gives an attribute's namespace.
	prefix string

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

// slowKey returns a key that has no markup ready.
func slowKey(name xml.Name) Key { return Key{open: keyset.Slow, close: keyset.Slow, name: name} }

// NewKey returns the key of a field.
func NewKey(f Field) Key {
	k := slowKey(xml.Name{Space: f.Space, Local: f.Name})
	k.mode, k.omitEmpty = f.Mode, f.OmitEmpty && f.Mode.IsElement()
	switch {
	case f.Mode == schema.XMLCharData:
		k.setMarkup("", "")
	case f.Mode == schema.XMLInner:
		k.element = new(NewKey(Field{Space: f.Space, Name: f.Name}))
	case f.Mode.IsAttr() && f.Space == xmlSpace:
		k.setMarkup(" xml:"+f.Name+`="`, `"`)
	case f.Name == "":
	case f.Mode.IsElement() && f.Space == "":
		k.setMarkup("<"+f.Name+">", "</"+f.Name+">")
	case f.Mode.IsElement():
		k.setMarkup("<"+f.Name+` xmlns="`+escaped(f.Space)+`">`, "</"+f.Name+">")
		k.open = keyset.Slow // since the scope must hear of it
	case f.Mode.IsAttr() && f.Space == "":
		k.setMarkup(" "+f.Name+`="`, `"`)
	case f.Mode.IsAttr():
		k.prefix = prefixStem(f.Space)
		k.setMarkup(" xmlns:"+k.prefix+`="`+escaped(f.Space)+`" `+k.prefix+":"+f.Name+`="`, `"`)
		k.open = keyset.Slow // since the scope may have a prefix already
	}
	for _, parent := range f.Parents {
		k.parents = append(k.parents, NewKey(Field{Name: parent}))
	}
	return k
}

func (k *Key) setMarkup(start, end string) {
	k.start, k.close = start, keyset.NewText([]byte(end))
	if k.close.Detour == 0 { // a fast path that puts open goes on to put close
		k.open = keyset.NewText([]byte(start))
	}
}

func escaped(text string) string {
	var b strings.Builder
	xml.Escape(&b, []byte(text))
	return b.String()
}

// OmitsEmpty reports whether the empty items of a slice are left out.
func (k *Key) OmitsEmpty() bool { return k.omitEmpty }

// givenKey returns the key of an element that is to start as the user says.
func givenKey(start xml.StartElement) Key {
	k := slowKey(start.Name)
	k.given, k.attrs = true, start.Attr
	return k
}

// nameless is the key of an outermost value that is an interface, whose dynamic type will name it.
var nameless = slowKey(xml.Name{})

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
