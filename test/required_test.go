package test_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

func TestRequiredListsAllThatIsMissing(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got features.Account
		expectError(t, f.decode(t, `{"note":"n"}`, &got), kiln.KindMissingField, "", `missing required fields "id", "email"`)
		expectEqual(t, "the other fields", got, features.Account{Note: "n"})
		expectError(t, f.decode(t, `{"id":1,"id":2}`, &got), kiln.KindMissingField, "", `missing required field "email"`)
		expectError(t, f.decode(t, `{}`, &got), kiln.KindMissingField, "", `"id", "email"`) // what it holds does not count
	})
}

func TestRequiredIsMetByNullAndZero(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.reads(t, `{"email":null,"id":null}`, features.Account{})
		f.roundTrips(t, features.Account{}, `{"id":0,"note":"","email":null}`)
		f.reads(t, `null`, features.Account{}) // there is no object to miss anything
	})
	inJSON(t, func(t *testing.T, f format) { f.reads(t, `{"ID":1,"\u0065mail":null}`, features.Account{ID: 1}) })
}

func TestRequiredErrorsHaveThePathOfTheirStruct(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got features.Accounts
		err := f.decode(t, `{"List":[{"id":1,"email":null},{"id":2}],"One":{"note":"n"}}`, &got)
		expectError(t, err, kiln.KindMissingField, "List[1]", `"email"`)
		expectEqual(t, "the rest", got, features.Accounts{List: []features.Account{{ID: 1}, {ID: 2}}, One: &features.Account{Note: "n"}})
		expectError(t, f.decode(t, `{"ByKey":{"k":{}}}`, &got), kiln.KindMissingField, "ByKey.k", `"id"`)
		expectError(t, f.decode(t, `{"One":{"id":"x"}}`, &got), kiln.KindTypeMismatch, "One.id", "")
		expectError(t, f.decode(t, `{"One":true}`, &got), kiln.KindTypeMismatch, "One", "")
	})
}

func TestRequiredReachesEmbeddedStructs(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		expectError(t, f.decode(t, `{"id":1}`, new(features.Member)), kiln.KindMissingField, "", `fields "email", "team"`)
		f.reads(t, `{"team":"a","id":1,"email":null}`, features.Member{Account: features.Account{ID: 1}, Team: &features.Team{Team: "a", Seat: 7}})
	})
}

func TestRequiredAndDefaultsInArrays(t *testing.T) {
	inBinaryFormats(t, func(t *testing.T, f format) {
		f.roundTrips(t, features.Position{X: 1}, `[1,0,0]`)
		f.reads(t, `[1,2]`, features.Position{X: 1, Y: 2, Z: 9})
		f.reads(t, `{"Y":2,"X":1}`, features.Position{X: 1, Y: 2, Z: 9})
		expectError(t, f.decode(t, `[1]`, new(features.Position)), kiln.KindMissingField, "", `field "Y"`)
		f.toArray = true
		f.roundTrips(t, features.Account{}, `[0,"",null]`)
	})
}

func TestManyRequiredFields(t *testing.T) {
	var fields []reflect.StructField
	var members []string
	for n := range 130 {
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", n), Type: reflect.TypeFor[int](), Tag: `kiln:",required"`})
		if n%64 != 1 {
			members = append(members, fmt.Sprintf(`"F%d":0`, n))
		}
	}
	inAllFormats(t, func(t *testing.T, f format) {
		err := f.decode(t, "{"+strings.Join(members, ",")+"}", reflect.New(reflect.StructOf(fields)).Interface())
		expectError(t, err, kiln.KindMissingField, "", `fields "F1", "F65", "F129"`)
	})
}
