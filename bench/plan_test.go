package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestPlanSelectsByName(t *testing.T) {
	p, err := newPlan("", "encode", "citm,twitter", "easyjson,std")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, h := range p {
		got = append(got, fmt.Sprint(h.suite.name, " ", h.direction, " ", len(h.workloads), len(h.contestants)))
	}
	if got, want := strings.Join(got, "; "), "json encode 2 2; any encode 2 1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPlanRefusesMistakes(t *testing.T) {
	for want, lists := range map[string][4]string{
		`unknown suite "yaml"`:                               {"yaml", "", "", ""},
		`unknown direction "up": choose from decode, encode`: {"", "up", "", ""},
		`unknown workload "twiter"`:                          {"", "", "citm,twiter", ""},
		`unknown contestant "sonic"`:                         {"", "", "", "sonic"},
		`none of those contestants`:                          {"any", "", "", "easyjson"},
	} {
		if _, err := newPlan(lists[0], lists[1], lists[2], lists[3]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %s", lists, err, want)
		}
	}
}
