package xml_test

import (
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/xml"
)

func TestANullOptComesBack(t *testing.T) {
	const space = `="http://www.w3.org/2001/XMLSchema-instance"`
	const null = ` xmlns:xsi` + space + ` xsi:nil="true"`
	const want = `<Optional><in><element` + null + `></element></in><tagged` + null + `></tagged>` +
		`<list` + null + `></list><list>1</list><slice` + null + `></slice></Optional>`
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		v := markup.Optional{
			Element: kiln.Null[string](), Tagged: kiln.Null[markup.Tagged](), Slice: kiln.Null[[]string](),
			List: []kiln.Opt[uint8]{{}, kiln.Some[uint8](1)},
		}
		expectXML(t, o, v, want)
		v.List[0] = kiln.Null[uint8]()
		expectXML(t, o, v, want)
		expectValue(t, unmarshal[markup.Optional](t, o, want), v)

		expectError(t, marshalError(o, markup.Optional{Attr: kiln.Null[int]()}), kiln.KindUnsupported, "give it a value, or make an Opt absent (at @attr)")
		expectError(t, marshalError(o, markup.Optional{Flag: kiln.Null[markup.Flag]()}), kiln.KindUnsupported, "at @flag")

		for children, want := range map[string]markup.Optional{
			`<list i:nil=" 1" i:type="byte"/><list i:nil="true"> </list>`:     {List: []kiln.Opt[uint8]{kiln.Null[uint8](), kiln.Null[uint8]()}},
			`<list i:nil="false"/><list nil="true"/><list i:nil="1">7</list>`: {List: []kiln.Opt[uint8]{kiln.Some[uint8](0), kiln.Some[uint8](0), kiln.Some[uint8](7)}},
			`<slice>a</slice><slice i:nil="true"/>`:                           {Slice: kiln.Some([]string{"a", ""})},
			`<tagged i:nil="true" value="3"/>`:                                {Tagged: unmarshal[kiln.Opt[markup.Tagged]](t, o, `<tagged value="3"/>`)},
		} {
			expectValue(t, unmarshal[markup.Optional](t, o, `<a xmlns:i`+space+`>`+children+`</a>`), want)
		}
	})
}

func TestNothingIsNotAbsent(t *testing.T) {
	const null = ` xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"`
	const want = `<Hollow unit="g"><in><limit` + null + `></limit></in><pointer` + null + `></pointer><list` + null + `></list></Hollow>`
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		unit := new("g")
		expectXML(t, o, markup.Hollow{Unit: unit, Pointer: kiln.Some[*int](nil), List: kiln.Some[[]int](nil)}, want)
		expectValue(t, unmarshal[markup.Hollow](t, o, want), markup.Hollow{Unit: unit, Pointer: kiln.Null[*int](), List: kiln.Null[[]int]()})
		expectValue(t, unmarshal[markup.Hollow](t, o, "<a/>"), markup.Hollow{Limit: new(3), Unit: new("kg")})

		expectError(t, marshalError(o, markup.Hollow{}), kiln.KindUnsupported, "as its default; give it a value, or make an Opt absent (at @unit)")
		expectError(t, marshalError(o, markup.Hollow{Unit: unit, List: kiln.Some([]int{})}), kiln.KindUnsupported, "an Opt of an empty slice")
	})
}

func TestAMapOfUnknownMembersLosesNothing(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		v := markup.Drawing{Opens: []markup.Open{{Name: "n"}}}
		const want = `<Drawing><Opens><in><name>n</name></in></Opens></Drawing>`
		expectXML(t, o, v, want)
		expectValue(t, unmarshal[markup.Drawing](t, o, `<a><Opens xmlns:p="urn:p"><in><name>n</name></in></Opens></a>`), v)

		v.Opens[0].Members = map[string]any{"a": 1}
		expectError(t, marshalError(o, v), kiln.KindUnsupported, `Spare.Members is tagged unknown, but XML has no maps, so its entries cannot be written; use fields tagged xml:",any"`)
		for element, message := range map[string]string{
			`<Opens><more/></Opens>`:          `the element "more" cannot be kept`,
			`<Opens><in><more/></in></Opens>`: "at Opens.in.more)",
			`<Opens more=""/>`:                `the attribute "more" cannot be kept`,
		} {
			expectError(t, o.Unmarshal([]byte("<a>"+element+"</a>"), new(markup.Drawing)), kiln.KindUnknownField, message)
		}
		expectValue(t, unmarshal[markup.Styled](t, o, "<a><more/></a>"), markup.Styled{}) // whose map is tagged xml:"-"
	})
}

func TestAUnionLosesNothing(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		var circle markup.Shape = markup.Circle{R: 1}
		for _, v := range []markup.Drawing{{Main: circle}, {Spare: &circle}, {Shapes: []markup.Shape{circle}}} {
			expectError(t, marshalError(o, v), kiln.KindUnsupported, "nothing would say that this markup.Shape is a markup.Circle")
		}
		expectXML(t, o, &circle, "<Circle><R>1</R></Circle>")
		expectXML(t, o, markup.Drawing{Shapes: []markup.Shape{&markup.Square{Side: 2}}}, "<Drawing><square><Side>2</Side></square></Drawing>")

		for _, element := range []string{"<Main/>", "<Spare/>", "<square/>"} {
			expectError(t, o.Unmarshal([]byte("<a>"+element+"</a>"), new(markup.Drawing)), kiln.KindUnsupported, "no variant of markup.Shape can be chosen")
		}
		chosen := markup.Drawing{Main: new(markup.Circle)}
		if err := o.Unmarshal([]byte("<a><Main><R>3</R></Main></a>"), &chosen); err != nil {
			t.Fatal(err)
		}
		expectValue(t, chosen, markup.Drawing{Main: &markup.Circle{R: 3}})
	})
}

func TestOtherFormatsSpellingsChangeNothing(t *testing.T) {
	onBothPaths(t, func(t *testing.T, o xml.Options) {
		v, want := markup.ForOthers{N: 300, Text: "t"}, "<ForOthers><n>300</n><text>t</text></ForOthers>"
		expectXML(t, o, v, want)
		expectValue(t, unmarshal[markup.ForOthers](t, o, want), v)
	})
}
