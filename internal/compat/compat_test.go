package compat

import (
	"testing"

	"github.com/kiln/kiln/internal/model/schema"
)

func TestEasyJSONNames(t *testing.T) {
	for name, want := range map[string][2]string{
		"HTTPServerID": {"http_server_id", "httpServerID"},
		"UserID2":      {"user_id2", "userID2"},
		"V2Name":       {"v2_name", "v2Name"},
		"URLs":         {"ur_ls", "urLs"},
		"A":            {"a", "a"},
		"PointX":       {"pointx", "pointX"},
		"Some_Name":    {"some_name", "some_Name"},
	} {
		if got := [2]string{schema.Dialect{Rules: EasyJSON, Switches: SnakeCase}.Key(name), schema.Dialect{Rules: EasyJSON, Switches: LowerCamelCase}.Key(name)}; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// Generated files hold these words.
func TestFlags(t *testing.T) {
	for flags, d := range map[string]schema.Dialect{
		"easyjson snake_case lower_camel_case omit_zero disallow_unknown_fields disable_members_unescape byte omit_empty": {
			Rules: EasyJSON, OmitEmpty: true, Switches: SnakeCase | LowerCamelCase | OmitZero | schema.DisallowUnknown | schema.VerbatimKeys | schema.BytesAsText,
		},
		"codec toarray !toarray !omit_empty tags=a,b": {Rules: GoCodec, Tags: "a,b", Switches: AlwaysArray | NeverArray | NeverOmit},
	} {
		if parsed, err := schema.ParseFlags(flags); d.Flags() != flags || parsed != d {
			t.Errorf("%q: spelt %q, parsed %+v, %v", flags, d.Flags(), parsed, err)
		}
	}
	if _, err := schema.ParseFlags("easyjson future"); err == nil {
		t.Error("an unknown flag was taken")
	}
}
