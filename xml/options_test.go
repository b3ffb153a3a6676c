package xml_test

import (
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

func TestRequiredAndDefault(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		expectValue(t, unmarshal[markup.Presence](t, o, "<a id='0'><who><name/></who></a>"), markup.Presence{Unit: "kg", Retries: new(3), Weight: 1.5})
		expectValue(t, unmarshal[markup.Presence](t, o, "<a id='1' unit=''><who><name>n</name></who><retries/>0</a>"), markup.Presence{ID: 1, Name: "n", Retries: new(0)})
		var got struct{ P []markup.Presence }
		err := o.Unmarshal([]byte("<a><P id='1'><who><name/></who></P>\n<P><name/></P></a>"), &got)
		expectError(t, err, kiln.KindMissingField, `xml: missing required fields "id", "who>name" (line 2, column 1, at P[1])`)
	})
}

func TestOpt(t *testing.T) {
	full := markup.Optional{
		Attr: kiln.Some(0), Flag: kiln.Some[markup.Flag](true), Element: kiln.Some(""), Tagged: kiln.Some(markup.Tagged{}),
		List: []kiln.Opt[uint8]{kiln.Some[uint8](1)}, Slice: kiln.Some([]string{"a", "b"}),
	}
	const want = `<Optional attr="0" xmlns:_="urn:flags" _:flag="on&amp;on"><in><element></element></in><tagged value="0"></tagged>` +
		`<list>1</list><slice>a</slice><slice>b</slice></Optional>`
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		expectXML(t, o, full, want)
		expectValue(t, unmarshal[markup.Optional](t, o, want), full)
		expectXML(t, o, markup.Optional{}, "<Optional></Optional>")
		expectValue(t, unmarshal[markup.Optional](t, o, "<a><in/></a>"), markup.Optional{})
		expectXML(t, o, kiln.Some(1), "<int>1</int>")
	})
}

func TestKilnTags(t *testing.T) {
	day := time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC)
	v := markup.Styled{
		Day: day, Stamps: []*time.Time{&day}, TimeOut: 90 * time.Second, Data: []byte("hello"), Sum: [2]byte{1, 0xab},
		Shared: []markup.Word{"a", "a"}, View: "v", Counts: []int{0},
	}
	const want = `<Styled day="2025-03-04" sum="01ab"><stamps>1741046400</stamps><time-out>1m30s</time-out><data>aGVsbG8=</data>` +
		`<shared>a</shared><shared>a</shared><view>v</view><counts>0</counts></Styled>`
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		expectXML(t, o, v, want)
		expectValue(t, unmarshal[markup.Styled](t, o, want), v)
		padded := unmarshal[markup.Styled](t, o, "<a><data>\n  aGVs\n  bG8=\n</data><time-out> 1s </time-out></a>")
		expectValue(t, padded, markup.Styled{Data: []byte("hello"), TimeOut: time.Second})
		for input, message := range map[string]string{
			"<a sum='01'/>": "it has 1 bytes", "<a day='4 March'/>": "at @day", "<a><data>!</data></a>": "base64",
			"<a><stamps>x</stamps></a>": "at stamps", "<a><time-out>1</time-out></a>": "time.Duration",
		} {
			expectError(t, o.Unmarshal([]byte(input), new(markup.Styled)), kiln.KindTypeMismatch, message)
		}
	})
	type misplaced struct {
		Times []time.Time `xml:",chardata" kiln:",format=date"`
	}
	expectError(t, marshalError(xml.Options{}, misplaced{}), kiln.KindUsage, "format cannot apply")
}

func TestDialect(t *testing.T) {
	type account struct {
		UserID   int    `xml:",attr"`
		FullName string `json:"ignored"`
		Email    string `api:"mail" xml:"email"`
		Age      int
	}
	o := xml.Options{Dialect: kiln.Dialect{Naming: kiln.SnakeCase, OmitEmpty: true, Tags: "api,xml"}}
	const want = `<account user_id="1"><full_name>n</full_name><mail>m</mail></account>`
	expectXML(t, o, account{1, "n", "m", 0}, want)
	expectValue(t, unmarshal[account](t, o, want), account{1, "n", "m", 0})
}

func TestDisallowUnknownFields(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		o.DisallowUnknownFields = true
		unmarshal[markup.Feed](t, o, `<feed xmlns="urn:a" xmlns:n="urn:n">text<!-- --><entry id="1"/></feed>`)
		unmarshal[markup.Rest](t, o, `<a b="c"><d/></a>`)
		for input, message := range map[string]string{
			"<feed><entry><tags><b/></tags></entry><title>t</title></feed>": "unknown element <b> (line 1, column 20, at entry.tags.b)",
			"<feed><entry id='1' n:b=''/><title>t</title></feed>":           `unknown attribute "b" (line 1, column 21, at entry.@b)`,
			"<feed b=''><title>t</title></feed>":                            `unknown attribute "b"`,
		} {
			var got markup.Feed
			expectError(t, o.Unmarshal([]byte(input), &got), kiln.KindUnknownField, message)
			expectValue(t, got.Title, "t")
		}
	})
}
