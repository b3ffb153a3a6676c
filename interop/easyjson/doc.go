// Package easyjson tests compat/easyjson, kiln easyjson and kiln migrate against the real easyjson.
package easyjson
