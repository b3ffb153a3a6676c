package schema

import (
	"maps"
	"slices"
)

// TagOptions lists the options of the kiln tag, for the record of the API. One that takes a value ends in "=".
func TagOptions() (ofFields, ofStructs []string) {
	return optionNames(fieldOptionTable), optionNames(structOptionTable)
}

func optionNames[T any](table map[string]option[T]) []string {
	names := slices.Sorted(maps.Keys(table))
	for i, name := range names {
		if table[name].takesValue {
			names[i] += "="
		}
	}
	return names
}
