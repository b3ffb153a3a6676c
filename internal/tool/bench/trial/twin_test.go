package trial

import (
	stdjson "encoding/json"
	"reflect"
	"testing"
)

func TestATwinStandsForTheUsersType(t *testing.T) {
	type users struct {
		point
		Skipped string
		Levels  map[level][]*point
	}
	type twinPoint struct{ F0, F1 int }
	type twin struct {
		F0 twinPoint
		F2 map[int][]*twinPoint
	}
	var written string
	library := Library{Name: "twin", Twin: reflect.TypeFor[twin](), Unmarshal: stdjson.Unmarshal, Marshal: func(pointer any) ([]byte, error) {
		text, err := stdjson.Marshal(pointer.(*twin))
		written = string(text)
		return text, err
	}}
	expectVerdicts(t, checked(t, newTrial[users](`{"X":1,"Levels":{"high":[{"Y":2},null]}}`), library), map[string]string{"twin": "timed"})
	if want := `{"F0":{"F0":1,"F1":0},"F2":{"2":[{"F0":0,"F1":2},null]}}`; written != want {
		t.Errorf("it wrote %s", written)
	}
	expectVerdicts(t, checked(t, newTrial[users](`{"Skipped":"a"}`), library), map[string]string{"twin": `loses data: "a" comes back as "" at Skipped`})
}
