package test_test

import (
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/internal/test/fixture/evolved"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/xml"
)

var user = evolved.User{ID: 7, Email: "a@b", Home: evolved.Address{Town: "Oslo"}}

func TestAliasIsReadButNeverWritten(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.strict = true
		f.roundTrips(t, user, `{"id":7,"email":"a@b","home":{"town":"Oslo"}}`)
		f.reads(t, `{"uid":7,"mail":"a@b","address":{"city":"Oslo"}}`, user)
		f.reads(t, `{"home":{"city":"Oslo"},"e-mail":"a@b","id":7}`, user)
		f.reads(t, `{"n":3}`, evolved.Flat{Count: 3})
		f.reads(t, `{"count":2,"n":3}`, evolved.Flat{Count: 3})
		expectError(t, f.decode(t, `{"uid":7,"address":{"city":[]}}`, new(evolved.User)), kiln.KindTypeMismatch, "address.city", "string")
	})
}

func TestAliasMatchesAsAKeyDoesInJSON(t *testing.T) {
	inJSON(t, func(t *testing.T, f format) {
		f.reads(t, `{"UID":7,"M\u0061il":"a@b","address":{"CITY":"Oslo"}}`, user)
	})
	var flat evolved.Flat
	if err := (json.Options{CaseSensitive: true}).Unmarshal([]byte(`{"N":3}`), &flat); err != nil || flat.Count != 0 {
		t.Errorf("another case gives %v, %v", flat, err)
	}
	for _, text := range []string{`{"count":2,"n":3}`, `{"n":2,"count":3}`} {
		if err := (json.Options{RejectDuplicateKeys: true}).Unmarshal([]byte(text), new(evolved.Flat)); kindOf(err) != kiln.KindDuplicateKey {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestAliasIsNoUnknownMember(t *testing.T) {
	clashing := evolved.Open{Name: "a", Rest: map[string]string{"title": "b"}}
	inAllFormats(t, func(t *testing.T, f format) {
		f.reads(t, `{"title":"a","x":"y"}`, evolved.Open{Name: "a", Rest: map[string]string{"x": "y"}})
		f.refusesToWrite(t, clashing, kiln.KindUnsupported, "", "delete the entry")
	})
	if _, err := csv.Marshal([]evolved.Open{clashing}); kindOf(err) != kiln.KindUnsupported {
		t.Errorf("CSV gives %v", err)
	}
}

func TestAliasInCSV(t *testing.T) {
	for _, dialect := range []kiln.Dialect{{}, {Tags: "json,unused"}} {
		options := csv.Options{Dialect: dialect, DisallowUnknownFields: true}
		for _, header := range []string{"uid,mail,address.city", "UID,E Mail,home.city", "id,email,address.town"} {
			var users []evolved.User
			if err := options.Unmarshal([]byte(header+"\n7,a@b,Oslo\n"), &users); err != nil {
				t.Errorf("%s: %v", header, err)
			}
			expectEqual(t, header, users, []evolved.User{user})
		}
		err := options.Unmarshal([]byte("id,uid,email,home.town\n7,8,a@b,Oslo\n"), new([]evolved.User))
		if kindOf(err) != kiln.KindDuplicateKey {
			t.Errorf("a key and its alias with two values give %v", err)
		}
	}
}

func TestAliasInXML(t *testing.T) {
	const former = `<User uid="7"><contact><mail>a@b</mail></contact><address><city>Oslo</city></address></User>`
	for _, dialect := range []kiln.Dialect{{}, {Tags: "xml,unused"}} {
		var got evolved.User
		if err := (xml.Options{Dialect: dialect, DisallowUnknownFields: true}).Unmarshal([]byte(former), &got); err != nil {
			t.Error(err)
		}
		expectEqual(t, former, got, user)
	}

	var moved struct {
		Email string `xml:"email" kiln:",alias=contact>mail"`
	}
	if err := xml.Unmarshal([]byte(former), &moved); err != nil || moved.Email != "a@b" {
		t.Errorf("an alias with a path gives %v, %v", moved, err)
	}
}

func TestAliasThatAnotherFieldHas(t *testing.T) {
	type clash struct {
		New int `kiln:",alias=Old"`
		Old int
	}
	const want = "alias=Old is a key of the field Old too"
	inAllFormats(t, func(t *testing.T, f format) { f.refusesToWrite(t, clash{}, kiln.KindUsage, "", want) })
	_, err := xml.Marshal(clash{})
	expectError(t, err, kiln.KindUsage, "", want)
}
