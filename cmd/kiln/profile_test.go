package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
)

func TestProfileOfThisProcess(t *testing.T) {
	// A result this large is always among the sampled allocations.
	if _, err := json.Marshal(make([]byte, 16<<20)); err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	file, err := os.Create(filepath.Join(t.TempDir(), "allocs.prof"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := pprof.Lookup("allocs").WriteTo(file, 0); err != nil {
		t.Fatal(err)
	}

	for want, args := range map[string][]string{
		`(?s)B allocated\..* encoding/json\n.*kiln/profile_test.go:16 .* json.Marshal\n.*Verdict`: {"-top", "100", file.Name()},
		`objects allocated\.`: {file.Name(), "-objects"},
	} {
		var out strings.Builder
		if err := runProfile(args, &out, &out); err != nil || !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("%q: got error %v, and want %s in:\n%s", args, err, want, &out)
		}
	}
}

func TestProfileMistakes(t *testing.T) {
	for _, c := range []struct {
		args      string
		want      string
		wrongCall bool
	}{
		{"", "give the file", true},
		{"app cpu.prof", "give one profile", true},
		{"-top 0 cpu.prof", "at least 1", true},
		{"https://example.com/debug/pprof/profile", "not an address", true},
		{"missing.prof", "open missing.prof", false},
		{"profile.go", `profile.go: not a pprof profile: it starts with "package main"`, false},
	} {
		var out strings.Builder
		err := runProfile(strings.Fields(c.args), &out, &out)
		if _, wrongCall := err.(usageError); err == nil || !strings.Contains(err.Error(), c.want) || wrongCall != c.wrongCall || out.Len() > 0 {
			t.Errorf("%q: got error %#v and output %q, want %q", c.args, err, &out, c.want)
		}
	}
}
