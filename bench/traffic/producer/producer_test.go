package producer

import (
	"strings"
	"testing"
)

func TestStyles(t *testing.T) {
	const document = `{"a":[1.50,{"b":null}],"c":"\u003cé/😀\n","d":{}}`
	for style, want := range map[Style]string{
		Compact: `{"a":[1.50,{"b":null}],"c":"<é/😀\n","d":{}}`,
		Python:  `{"a": [1.50, {"b": null}], "c": "<\u00e9/\ud83d\ude00\n", "d": {}}`,
		PHP:     `{"a":[1.50,{"b":null}],"c":"<\u00e9\/\ud83d\ude00\n","d":{}}`,
		Jackson: `{|  "a" : [ 1.50, {|    "b" : null|  } ],|  "c" : "<é/😀\n",|  "d" : { }|}`,
		CRLF:    `{~|  "a": [~|    1.50,~|    {~|      "b": null~|    }~|  ],~|  "c": "<é/😀\n",~|  "d": {}~|}`,
	} {
		want = strings.NewReplacer("~", "\r", "|", "\n").Replace(want)
		if got, err := style.Rewrite([][]byte{[]byte(document)}); err != nil || string(got[0]) != want {
			t.Errorf("%s: got %q and error %v, want %q", style.Name, got, err, want)
		}
	}
}

func TestEachDocumentIsShuffledAnew(t *testing.T) {
	document := []byte(`{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6}`)
	got, err := Shuffled.Rewrite([][]byte{document, document})
	if err != nil || string(got[0]) == string(document) || string(got[0]) == string(got[1]) {
		t.Errorf("got %s and error %v", got, err)
	}
}
