//go:build !(go1.27 && goexperiment.jsonv2)

package schema

import "reflect"

// Without json/v2, no type can have its methods.
var marshalerTo, unmarshalerFrom reflect.Type

// hasJSONv2 says whether encoding/json is built on json/v2, and so has its tag options.
const hasJSONv2 = false
