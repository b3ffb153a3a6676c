package schema_test

import (
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/schema"
)

func TestNamings(t *testing.T) {
	for _, c := range []struct{ name, snake, camel string }{
		{"A", "a", "a"},
		{"ID", "id", "id"},
		{"UserName", "user_name", "userName"},
		{"HTTPServerID", "http_server_id", "httpServerID"},
		{"ImageURLs", "image_urls", "imageURLs"},
		{"IDsSeen", "ids_seen", "idsSeen"},
		{"IPv6Address", "ipv6_address", "ipv6Address"},
		{"SHA256Sum", "sha256_sum", "sha256Sum"},
		{"Line2", "line2", "line2"},
		{"Already_Split__Up", "already_split_up", "alreadySplitUp"},
		{"ÜberÄrger", "über_ärger", "überÄrger"},
	} {
		for naming, want := range map[schema.Naming]string{
			schema.GoName: c.name, schema.Snake: c.snake, schema.Camel: c.camel, schema.Kebab: strings.ReplaceAll(c.snake, "_", "-"),
		} {
			if got := naming.Apply(c.name); got != want {
				t.Errorf("%v of %s is %s, want %s", naming, c.name, got, want)
			}
		}
	}
}

func TestNamingsHaveThePublicValues(t *testing.T) {
	for name, want := range map[string]kiln.Naming{"go": kiln.GoName, "snake": kiln.SnakeCase, "camel": kiln.CamelCase, "kebab": kiln.KebabCase} {
		if got, err := schema.ParseNaming(name); err != nil || kiln.Naming(got) != want || got.String() != name {
			t.Errorf("%s: got %d, %v", name, got, err)
		}
	}
}
