package opt

import (
	"encoding/json"
	"fmt"
	"testing"
)

func TestOptionalValues(t *testing.T) {
	v := struct {
		A Int8
		B String
		C Float64
		D Bool
	}{B: OString("old")}
	const text = `{"A":-3,"B":null,"C":1.5,"D":false}`
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(v, v.A.Get(9), v.B.Get("none"), v.B.IsDefined(), v.D.IsDefined()); got != "{-3 <undefined> 1.5 false} -3nonefalse true" {
		t.Errorf("got %s", got)
	}
	if got, err := json.Marshal(v); string(got) != text || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	for _, bad := range []string{"300", `"1"`, "1 2", ""} {
		if v.A.UnmarshalJSON([]byte(bad)) == nil {
			t.Errorf("%q was read as an Int8", bad)
		}
	}
}
