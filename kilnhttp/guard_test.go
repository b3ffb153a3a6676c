package kilnhttp_test

import (
	"errors"
	"math"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/kilnhttp"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

const secret = "hunter2"

var binaryFormats = map[string]func(any) ([]byte, error){
	"application/msgpack": msgpack.Marshal, "application/cbor": cbor.Marshal,
	"application/x-binc": binc.Marshal, "application/x-simple": simple.Marshal,
}

type redacted struct{ Password string }

func (redacted) MarshalJSON() ([]byte, error) { return []byte(`"***"`), nil }

type validated struct{ Age int }

func (*validated) UnmarshalJSON([]byte) error { return errors.New("too young") }

type hashed struct {
	Name string `json:"name"`
	Hash string `json:"-" codec:"hash"`
}

// wrapping hands what it holds back to the format.
type wrapping struct{ held any }

func (w wrapping) MarshalKiln(out *kiln.Writer) error {
	out.Value(w.held)
	return nil
}

// dumped has a method of its own for the binary formats, which knows nothing of its tags.
type dumped struct {
	Hash string `json:"-"`
}

func (d dumped) MarshalBinary() ([]byte, error) { return []byte(d.Hash), nil }
func (d *dumped) UnmarshalBinary(b []byte) error {
	d.Hash = string(b)
	return nil
}

// A card is masked and checked as text, and neither as bytes.
type card string

func (card) MarshalText() ([]byte, error)     { return []byte("***"), nil }
func (*card) UnmarshalText([]byte) error      { return errors.New("no such card") }
func (c card) MarshalBinary() ([]byte, error) { return []byte(c), nil }
func (c *card) UnmarshalBinary(b []byte) error {
	*c = card(b)
	return nil
}

// A private text leaves itself out under omitzero.
type private string

func (private) IsZero() bool { return true }

type diary struct {
	Entry private `json:",omitzero" codec:"entry"`
}

type wallet struct{ Card masked }

func (w wallet) MarshalBinary() ([]byte, error) { return []byte(w.Card), nil }

// A plan is only ever read, and by its name.
type plan int

func (*plan) UnmarshalText([]byte) error { return errors.New("no such plan") }

// A rank has one name for all that it does not know.
type rank int

func (rank) MarshalText() ([]byte, error) { return []byte("guest"), nil }
func (*rank) UnmarshalText([]byte) error  { return nil }

type event interface{ isEvent() }

type signup struct{ User validated }

func (signup) isEvent() {}

func init() { kiln.Union[event]("type", map[string]event{"signup": signup{}}) }

func TestAcceptCannotUncoverASecret(t *testing.T) {
	type embedding struct{ *hashed }
	type node struct {
		Next  *node
		Value any
	}
	for name, v := range map[string]any{
		"a method":           redacted{secret},
		"a pointer":          &redacted{secret},
		"deep within":        map[string][]struct{ User *redacted }{"a": {{&redacted{secret}}}},
		"a hidden field":     hashed{"Ann", secret},
		"an embedded field":  embedding{&hashed{"Ann", secret}},
		"an interface":       map[string]any{"users": []any{1, redacted{secret}}},
		"a recursive type":   node{Next: &node{Value: &hashed{Hash: secret}}},
		"an Opt":             struct{ V kiln.Opt[any] }{kiln.Some[any](redacted{secret})},
		"within MarshalKiln": wrapping{redacted{secret}},
		"a binary method":    dumped{secret},
		"a masking text":     []kiln.Opt[card]{kiln.Some[card](secret)},
		"text within":        wallet{secret},
		"unexported data":    &url.URL{User: url.UserPassword("ann", secret)},
		"an IsZero method":   diary{secret},
		"an error":           struct{ Err error }{errors.New(secret)},
		"a tag's content":    cbor.Tag{Number: 99, Content: redacted{secret}},
	} {
		for accept := range binaryFormats {
			w := httptest.NewRecorder()
			err := allFormats.Write(w, get(accept), http.StatusOK, v)
			if err != nil || w.Header().Get("Content-Type") != "application/json" || strings.Contains(w.Body.String(), secret) {
				t.Errorf("%s, Accept %s: got %v %q, %v", name, accept, w.Header(), w.Body, err)
			}
		}
		if err := allFormats.Write(httptest.NewRecorder(), get("application/cbor, */*;q=0"), http.StatusOK, v); kilnhttp.Status(err) != 406 {
			t.Errorf("%s, with JSON ruled out: got %v", name, err)
		}
	}
}

func TestOnlyTheFormatThatShowsAFieldIsWithheld(t *testing.T) {
	v := struct {
		Hash string `json:"-" msgpack:"hash"`
	}{secret}
	w := httptest.NewRecorder()
	err := allFormats.Write(w, get("application/msgpack, application/cbor;q=0.5"), http.StatusOK, v)
	if err != nil || w.Body.String() != "\xa0" {
		t.Errorf("got %v %q, %v", w.Header(), w.Body, err)
	}
}

func TestJSONIsServedWhereNoListedFormatWillDo(t *testing.T) {
	w := httptest.NewRecorder()
	err := kilnhttp.Options{Formats: []kilnhttp.Format{kilnhttp.CBOR}}.Write(w, get(""), http.StatusOK, redacted{secret})
	if err != nil || w.Body.String() != `"***"` {
		t.Errorf("got %q, %v", w.Body, err)
	}
}

// A role is an enum, whose text methods know its values.
type role int

func (r role) MarshalText() ([]byte, error) { return []byte("role" + strconv.Itoa(int(r))), nil }

func (r *role) UnmarshalText(text []byte) error {
	if string(text) != "role1" {
		return errors.New("no such role")
	}
	*r = 1
	return nil
}

type ordinary struct {
	Role    kiln.Opt[role] `json:",omitzero"`
	At      time.Time
	Count   *big.Int
	Price   float64
	Note    kiln.Opt[string]
	Extra   any
	Addr    netip.Addr
	IP      net.IP
	Skipped string `json:"-"`
}

func TestOrdinaryTypesHaveEveryFormat(t *testing.T) {
	want := ordinary{Role: kiln.Some[role](1), At: time.Unix(1e9, 0).UTC(), Count: big.NewInt(7), Price: 1.5, Note: kiln.Some("a"), Extra: map[string]any{"k": []any{"v"}}}
	want.Addr, want.IP = netip.MustParseAddr("192.0.2.1"), net.ParseIP("192.0.2.2")
	for mediaType := range binaryFormats {
		w := httptest.NewRecorder()
		if err := allFormats.Write(w, get(mediaType), http.StatusOK, &want); err != nil || w.Header().Get("Content-Type") != mediaType {
			t.Fatalf("%s: got %v, %v", mediaType, w.Header(), err)
		}
		var got ordinary
		if err := allFormats.Read(post(mediaType, w.Body.String()), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", mediaType, got, err)
		}
	}
}

// money has data that its fields leave out, so the binary formats call its JSON methods.
type money struct {
	Currency string
	cents    int
}

func (m money) MarshalJSON() ([]byte, error) { return strconv.AppendInt(nil, int64(m.cents), 10), nil }

func (m *money) UnmarshalJSON(text []byte) (err error) {
	m.Currency = "EUR"
	m.cents, err = strconv.Atoi(string(text))
	return err
}

func TestJSONMethodsThatAreCalledAreNoBar(t *testing.T) {
	type tagged struct {
		Price money `kiln:",format=json"`
	}
	for _, v := range []any{money{"EUR", 7}, tagged{money{"EUR", 7}}} {
		w := httptest.NewRecorder()
		if err := allFormats.Write(w, get("application/cbor"), http.StatusOK, v); err != nil || !strings.HasSuffix(w.Body.String(), "\x07") {
			t.Errorf("%T: got %v %q, %v", v, w.Header(), w.Body, err)
		}
	}
	var got tagged
	if err := allFormats.Read(post("application/cbor", "\xa1\x65Price\x07"), &got); err != nil || got.Price != (money{"EUR", 7}) {
		t.Errorf("with the tag: got %v, %v", got, err)
	}
	// Without the tag, a map of its fields would be read as the first release wrote it.
	if err := allFormats.Read(post("application/cbor", "\xa1\x68Currency\x63XXX"), new(money)); kilnhttp.Status(err) != 415 {
		t.Errorf("by its fields: got %v", err)
	}
}

// masked hides itself as text, which a method of one binary format knows nothing of.
type masked string

func (masked) MarshalText() ([]byte, error)    { return []byte("***"), nil }
func (m masked) MarshalCBOR() ([]byte, error)  { return cbor.Marshal(string(m)) }
func (m *masked) UnmarshalCBOR(b []byte) error { return cbor.Unmarshal(b, (*string)(m)) }

func TestALibrarysMethodDoesNotPassOverText(t *testing.T) {
	w := httptest.NewRecorder()
	if err := allFormats.Write(w, get("application/cbor"), http.StatusOK, masked(secret)); err != nil || w.Body.String() != `"***"` {
		t.Errorf("got %q, %v", w.Body, err)
	}
}

func TestACycleIsAnError(t *testing.T) {
	cycle := make([]any, 2)
	cycle[0], cycle[1] = cycle, cycle
	if err := allFormats.Write(httptest.NewRecorder(), get("application/cbor"), http.StatusOK, cycle); kilnhttp.Status(err) != 500 {
		t.Errorf("got %v", err)
	}
}

func TestContentTypeCannotSkipValidation(t *testing.T) {
	for name, into := range map[string]any{
		"a method":       new(validated),
		"an element":     new([]validated),
		"a hidden field": new(hashed),
		"a text method":  new(map[plan]int),
		"an error":       new(struct{ Err error }),
		"a held pointer": &struct{ Data any }{new(validated)},
		"a variant":      new(struct{ Event event }),
	} {
		for mediaType, marshal := range binaryFormats {
			body, _ := marshal(map[string]int{"Age": 3})
			w := httptest.NewRecorder()
			kilnhttp.WriteError(w, allFormats.Read(post(mediaType, string(body)), into))
			if w.Code != 415 || w.Header().Get("Accept") != "application/json" {
				t.Errorf("%s, as %s: got %d %v %q", name, mediaType, w.Code, w.Header(), w.Body)
			}
		}
	}
}

func TestBinaryBodiesHoldOnlyWhatJSONCan(t *testing.T) {
	type members = map[string]any
	for _, c := range []struct {
		body    any
		message string
	}{
		{members{"Price": math.NaN()}, "NaN is not accepted, since JSON cannot hold it (at Price)"},
		{members{"Extra": []any{1, members{"k": math.Inf(-1)}}}, "(at Extra[1].k)"},
		{members{"Role": 99}, "no such role"},
		{members{"Extra": map[int]int{1: 2}}, "keys must be strings"},
		{members{"At": time.Date(12000, 1, 1, 0, 0, 0, 0, time.UTC)}, "At"},
	} {
		for mediaType, marshal := range binaryFormats {
			body, err := marshal(c.body)
			if err != nil {
				t.Fatal(err)
			}
			err = allFormats.Read(post(mediaType, string(body)), new(ordinary))
			if kilnhttp.Status(err) != 400 || !strings.Contains(err.Error(), c.message) {
				t.Errorf("%v as %s: got %v", c.body, mediaType, err)
			}
		}
	}
	body, _ := cbor.Marshal(members{"Count": new(big.Int).Lsh(big.NewInt(1), 400_000)})
	if err := allFormats.Read(post("application/cbor", string(body)), new(ordinary)); kilnhttp.Status(err) != 413 {
		t.Errorf("a huge bignum: got %v", err)
	}
}

func TestBinaryBodiesStoreOnlyWhatJSONBodiesCan(t *testing.T) {
	type members = map[string]any
	type form struct {
		Card  card
		Text  card `kiln:",format=text"`
		Rank  rank
		IP    net.IP
		Admin bool `json:"admin" cbor:"-"`
		Any   any
		Rest  members `kiln:",unknown"`
	}
	for message, body := range map[string]members{
		"own text, so it is accepted only in JSON (at Card)": {"Card": []byte("1")},
		"(at Text)":           {"Text": []byte("1")},
		"(at Rank)":           {"Rank": 99},
		`the key "admin"`:     {"admin": true},
		"NaN is not accepted": {"Any": cbor.Tag{Number: 99, Content: math.NaN()}},
	} {
		data, _ := cbor.Marshal(body)
		err := allFormats.Read(post("application/cbor", string(data)), new(form))
		if kilnhttp.Status(err) != 400 || !strings.Contains(err.Error(), message) {
			t.Errorf("%v: got %v", body, err)
		}
	}
	data, _ := cbor.Marshal(members{"IP": []byte{192, 0, 2, 1}, "other": true})
	var got form
	if err := allFormats.Read(post("application/cbor", string(data)), &got); err != nil || got.IP.String() != "192.0.2.1" || got.Rest["other"] != true {
		t.Errorf("got %v, %v", got, err)
	}
}
