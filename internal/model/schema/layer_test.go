package schema

import "testing"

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
		if got := [2]string{Dialect{Switches: EasySnake}.Key(name), Dialect{Switches: EasyCamel}.Key(name)}; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// Generated files hold these words.
func TestFlags(t *testing.T) {
	for flags, d := range map[string]Dialect{
		"easyjson snake_case lower_camel_case omit_zero disallow_unknown_fields disable_members_unescape byte omit_empty": {
			Layer: EasyJSON, OmitEmpty: true, Switches: EasySnake | EasyCamel | OmitZero | DisallowUnknown | VerbatimKeys | BytesAsText,
		},
		"codec toarray !toarray !omit_empty tags=a,b": {Layer: GoCodec, Tags: "a,b", Switches: AlwaysArray | NeverArray | NeverOmit},
	} {
		if parsed, err := ParseFlags(flags); d.Flags() != flags || parsed != d {
			t.Errorf("%q: spelt %q, parsed %+v, %v", flags, d.Flags(), parsed, err)
		}
	}
	if _, err := ParseFlags("easyjson future"); err == nil {
		t.Error("an unknown flag was taken")
	}
}
