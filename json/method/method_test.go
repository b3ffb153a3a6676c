package method_test

import (
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/json/method"
)

// renamed has a generated method's body in a file that lacks a generated file's name.
type renamed struct{}

func (r renamed) MarshalJSON() ([]byte, error) { return method.MarshalJSON(&r, kiln.Dialect{}) }

func TestUnrecognisedGeneratedMethodDoesNotRecurse(t *testing.T) {
	if _, err := json.Marshal(renamed{}); err == nil || !strings.Contains(err.Error(), "*_kiln.go") {
		t.Errorf("got %v", err)
	}
}
