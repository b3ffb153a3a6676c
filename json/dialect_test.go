package json_test

import (
	"reflect"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/dialects"
	"github.com/kiln/kiln/json"
)

func TestDialects(t *testing.T) {
	account := dialects.Account{
		UserID: 1, HTTPServer: "h", Secret: "s", Second: 2,
		Home:    &dialects.Address{ZipCode: "z"},
		Options: dialects.Options{PageSizes: []int{}, MaxItems: []int{}},
		Extra:   dialects.Address{ZipCode: "held"},
	}
	for _, c := range []struct {
		dialect   kiln.Dialect
		generated bool
		want      string
	}{
		{kiln.Dialect{}, true,
			`{"UserID":1,"server":"h","secret":"s","First":0,"Second":2,"Home":{"ZipCode":"z"},"Options":{"page-sizes":[]},"Extra":{"ZipCode":"held"}}`},
		{kiln.Dialect{Naming: kiln.SnakeCase, OmitEmpty: true}, true,
			`{"user_id":1,"server":"h","secret":"s","second":2,"home":{"zip_code":"z"},"options":{},"extra":{"zip_code":"held"}}`},
		{kiln.Dialect{Tags: "api,json"}, true,
			`{"UserID":1,"server":"h","Home":{"zip":"z"},"Options":{"page-sizes":[]},"Extra":{"zip":"held"}}`},
		{kiln.Dialect{Naming: kiln.CamelCase, Tags: "api"}, false,
			`{"userID":1,"httpServer":"h","home":{"zip":"z"},"options":{"page-sizes":[]},"extra":{"zip":"held"}}`},
		{kiln.Dialect{Naming: kiln.KebabCase}, false,
			`{"user-id":1,"server":"h","secret":"s","first":0,"second":2,"home":{"zip-code":"z"},"options":{"page-sizes":[]},"extra":{"zip-code":"held"}}`},
	} {
		o := json.Options{Dialect: c.dialect}
		if got := json.For[dialects.Account](o).Generated(); got != c.generated {
			t.Errorf("%+v: Generated() = %t", c.dialect, got)
		}
		expectJSON(t, o, &account, c.want)
		expectJSON(t, o, unmarshal[dialects.Account](t, o, c.want), c.want)
		checkAgainstEngine(t, o, reflect.TypeFor[dialects.Account]())
	}
}

func TestTheDefaultTagKeysSpeltOutFindTheSameCode(t *testing.T) {
	if !json.For[dialects.Account](json.Options{Dialect: kiln.Dialect{Tags: "json"}}).Generated() {
		t.Error("the engine runs")
	}
}

func TestOneGeneratedDirectionLeavesTheOtherToTheEngine(t *testing.T) {
	checkAgainstEngine(t, json.Options{}, reflect.TypeFor[dialects.Sent]())
	checkAgainstEngine(t, json.Options{}, reflect.TypeFor[dialects.Received]())
}

func checkAgainstEngine(t *testing.T, o json.Options, typ reflect.Type) {
	forSeeds(t, []reflect.Type{typ}, 50, func(t *testing.T, typ reflect.Type, seed uint64) {
		checkEncode(t, o, random(typ, seed))
		checkDecode(t, o, newMutator(seed).input(o, typ), zeroOf(typ))
	})
}

type misspelt struct {
	N int `kiln:",omitempy"`
}

func TestBadKilnTagFailsEveryCall(t *testing.T) {
	const advice = `field json_test.misspelt.N: kiln tag: unknown option "omitempy"; did you mean "omitempty"?`
	for _, err := range []error{
		marshalError(json.Options{}, misspelt{}),
		marshalError(json.Options{}, []*misspelt(nil)),
		marshalError(json.Options{}, []any{misspelt{}}),
		json.Unmarshal([]byte(`{}`), new(misspelt)),
		json.Unmarshal([]byte(`[{}]`), &[]any{new(misspelt)}),
		json.For[misspelt](json.Options{}).Err(),
	} {
		expectError(t, err, kiln.KindUsage, advice)
	}
}
