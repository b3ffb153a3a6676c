package kilnhttp

import (
	"net/http"
	"slices"
	"strings"
)

// listedIn returns the items of a header whose value is a list. Commas in quotes do not divide items.
func listedIn(header http.Header, name string) (items []string) {
	for _, line := range header.Values(name) {
		for line != "" {
			end := endOfItem(line)
			if item := strings.TrimSpace(line[:end]); item != "" {
				items = append(items, item)
			}
			line = strings.TrimPrefix(line[end:], ",")
		}
	}
	return items
}

func endOfItem(list string) int {
	quoted := false
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && quoted:
			i++
		case c == ',' && !quoted:
			return i
		}
	}
	return len(list)
}

func varyByAccept(header http.Header) {
	covers := func(name string) bool { return name == "*" || strings.EqualFold(name, "Accept") }
	if !slices.ContainsFunc(listedIn(header, "Vary"), covers) {
		header.Add("Vary", "Accept")
	}
}
