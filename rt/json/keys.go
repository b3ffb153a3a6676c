package jsonrt

import "github.com/kiln/kiln/internal/model/schema"

// A Casing says whether a field's key matches one that differs in case.
type Casing = schema.Casing

// The casings.
const (
	CaseByOptions = schema.CaseByOptions
	CaseStrict    = schema.CaseStrict
	CaseIgnored   = schema.CaseIgnored
)
