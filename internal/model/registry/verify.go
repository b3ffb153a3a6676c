package registry

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
)

// Verify returns an error for each registration that no longer matches its type.
func Verify() error {
	for _, file := range onDemandFiles() {
		file.All.register()
	}
	mu.Lock()
	defer mu.Unlock()
	var stale []error
	for _, e := range entries {
		if !e.isCurrent() {
			stale = append(stale, fmt.Errorf("kiln: %s: the %s code for %v is stale: %s; run \"go tool kiln gen\" in that package",
				e.File.Path, e.Format.Name, e.Type, e.whyStale()))
		}
	}
	return errors.Join(stale...)
}

func (e *Entry) whyStale() string {
	var changed []string
	for n := range e.node().ReachableExcept(e.File.Unchecked) {
		if n.HasOutline() && !slices.Contains(e.File.Outlines, schema.Outline(n, e.File.Unchecked)) {
			changed = append(changed, n.Type.String())
		}
	}
	if len(changed) == 0 {
		changed = []string{"a type that it holds"}
	}
	const maxNamed = 5
	if len(changed) > maxNamed {
		changed = append(changed[:maxNamed], "others")
	}
	return "the fields, tags or marshal methods of " + strings.Join(changed, ", ") + " have changed"
}
