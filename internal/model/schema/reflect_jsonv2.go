//go:build go1.27 && goexperiment.jsonv2

package schema

import (
	"encoding/json/v2"
	"reflect"
)

var (
	marshalerTo     = reflect.TypeFor[json.MarshalerTo]()
	unmarshalerFrom = reflect.TypeFor[json.UnmarshalerFrom]()
)

// hasJSONv2 says whether encoding/json is built on json/v2, and so has its tag options.
const hasJSONv2 = true
