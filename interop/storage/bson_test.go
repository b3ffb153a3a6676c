package storage

import (
	"encoding/json"
	"fmt"
	"math"
	"net/netip"
	"testing"
	"time"

	"github.com/google/uuid"
	bsonv1 "go.mongodb.org/mongo-driver/bson"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/kiln/kiln"
)

// matchesDriver holds an Opt to the bytes that the driver writes for the bare value.
func matchesDriver[T any](t *testing.T, values ...T) {
	t.Helper()
	for _, value := range values {
		what := fmt.Sprintf("%T %[1]v", value)
		want, err := bson.Marshal(&field[T]{value})
		check(t, err)
		data, err := bson.Marshal(field[kiln.Opt[T]]{kiln.Some(value)})
		check(t, err)
		expectEqual(t, what, data, want)

		var got field[kiln.Opt[T]]
		check(t, bson.Unmarshal(data, &got))
		clear(data)
		expectEqual(t, what, got.V, kiln.Some(value))
	}
}

// celsius has the driver's methods for a value, and point those for a document.
type (
	celsius int
	point   struct{ x, y int32 }
)

func (c *celsius) MarshalBSONValue() (byte, []byte, error) {
	typ, data, err := bson.MarshalValue(fmt.Sprintf("%d C", *c))
	return byte(typ), data, err
}

func (c *celsius) UnmarshalBSONValue(typ byte, data []byte) error {
	_, err := fmt.Sscanf(bson.RawValue{Type: bson.Type(typ), Value: data}.StringValue(), "%d C", c)
	return err
}

func (p point) MarshalBSON() ([]byte, error) {
	return bson.Marshal(field[[2]int32]{[2]int32{p.x, p.y}})
}

func (p *point) UnmarshalBSON(data []byte) error {
	var pair field[[2]int32]
	err := bson.Unmarshal(data, &pair)
	p.x, p.y = pair.V[0], pair.V[1]
	return err
}

func TestOptHasTheDriversBytes(t *testing.T) {
	matchesDriver(t, false, true)
	matchesDriver(t, 0, -1, math.MaxInt32, math.MinInt32, math.MaxInt, math.MinInt)
	matchesDriver[int8](t, math.MinInt8)
	matchesDriver[int16](t, math.MinInt16)
	matchesDriver[int32](t, math.MinInt32)
	matchesDriver[int64](t, 1, math.MinInt64)
	matchesDriver[uint8](t, math.MaxUint8)
	matchesDriver[uint16](t, math.MaxUint16)
	matchesDriver[uint32](t, 1, math.MaxUint32)
	matchesDriver[uint64](t, 1, math.MaxInt64)
	matchesDriver[uint](t, 1)
	matchesDriver[float32](t, 0.1)
	matchesDriver(t, 0, 0.1, math.Inf(-1))
	matchesDriver(t, "", "a\x00é")
	matchesDriver[status](t, "open")
	matchesDriver(t, time.Hour)
	matchesDriver(t, time.Time{}, time.UnixMilli(-1).UTC(), time.UnixMilli(1_700_000_000_123).UTC())
	matchesDriver(t, []byte{}, []byte{1, 2})
	matchesDriver(t, json.RawMessage("{}"))
	matchesDriver(t, uuid.UUID{1, 2})
	matchesDriver(t, bson.ObjectID{1, 11: 2})
	matchesDriver[bson.DateTime](t, 5)
	matchesDriver[celsius](t, 21)
	matchesDriver(t, point{1, 2})
	matchesDriver(t, []string{}, make([]string, 11))
	matchesDriver(t, [][]int{{1}, nil, {}})
	matchesDriver(t, [2]bson.ObjectID{{1}, {2}})
	matchesDriver(t, []celsius{1, 2})
	matchesDriver(t, []point{{1, 2}})
	matchesDriver(t, []kiln.Opt[bool]{kiln.Null[bool](), kiln.Some(true)})
}

func TestOptStatesInBSON(t *testing.T) {
	type patch struct {
		Absent, Null, Zero kiln.Opt[int] `bson:",omitempty"`
		Untagged           kiln.Opt[int]
	}
	data, err := bson.Marshal(patch{Null: kiln.Null[int](), Zero: kiln.Some(0)})
	check(t, err)
	expectEqual(t, "written", bson.Raw(data).String(), `{"null": null,"zero": {"$numberInt":"0"},"untagged": null}`)
	var got patch
	check(t, bson.Unmarshal(data, &got))
	expectEqual(t, "read", got, patch{Null: kiln.Null[int](), Zero: kiln.Some(0), Untagged: kiln.Null[int]()})

	update, err := bson.MarshalExtJSON(bson.M{"$set": bson.D{{Key: "a", Value: kiln.Some("x")}}}, false, false)
	check(t, err)
	expectEqual(t, "in an interface", string(update), `{"$set":{"a":"x"}}`)
}

func TestOptRefusesWhatItCannotWriteInBSON(t *testing.T) {
	const remedy = "use a pointer in place of the Opt"
	for _, c := range []struct {
		opt  any
		part string
	}{
		{kiln.Some(settings{}), remedy},
		{kiln.Some([]settings{{}}), remedy},
		{kiln.Some(map[string]int{}), remedy},
		{kiln.Some[any](1), remedy},
		{kiln.Some(new(1)), remedy},
		{kiln.Some(netip.IPv6Loopback()), remedy},
		{kiln.Some[json.Number]("1"), remedy},
		{kiln.Some[bson.JavaScript]("f()"), remedy},
		{kiln.Some(bson.Raw{5, 0, 0, 0, 0}), remedy},
		{kiln.Some[uint64](math.MaxUint64), "beyond BSON's integers"},
		{kiln.Some(time.Unix(0, 1)), "Truncate(time.Millisecond)"},
	} {
		_, err := bson.Marshal(bson.M{"v": c.opt})
		expectError(t, err, c.part)
	}
}

func readBSON[T any](t *testing.T, stored any) (kiln.Opt[T], error) {
	t.Helper()
	data, err := bson.Marshal(bson.M{"v": stored})
	check(t, err)
	var got field[kiln.Opt[T]]
	err = bson.Unmarshal(data, &got)
	return got.V, err
}

func readsBSON[T any](t *testing.T, stored any, want kiln.Opt[T]) {
	t.Helper()
	got, err := readBSON[T](t, stored)
	check(t, err)
	expectEqual(t, fmt.Sprint(stored), got, want)
}

func refusesBSON[T any](t *testing.T, stored any, part string) {
	t.Helper()
	got, err := readBSON[T](t, stored)
	expectError(t, err, part)
	expectEqual(t, "after the error", got, kiln.Opt[T]{})
}

func TestOptReadsOnlyWhatItHoldsExactlyFromBSON(t *testing.T) {
	readsBSON(t, 3.0, kiln.Some[uint8](3))
	readsBSON(t, int32(-3), kiln.Some[int64](-3))
	readsBSON(t, int64(1<<53), kiln.Some[float64](1<<53))
	readsBSON(t, bson.Undefined{}, kiln.Null[string]())

	refusesBSON[int](t, 1.5, "exactly")
	refusesBSON[int64](t, 0x1p63, "exactly")
	refusesBSON[int](t, math.NaN(), "exactly")
	refusesBSON[int8](t, 128, "exactly")
	refusesBSON[uint](t, -1, "exactly")
	refusesBSON[float32](t, 0.1, "exactly")
	refusesBSON[float32](t, 1<<24+1, "exactly")
	refusesBSON[float64](t, int64(math.MaxInt64), "exactly")
	refusesBSON[string](t, bson.M{}, "does not fit")
	refusesBSON[int64](t, time.Now(), "does not fit")
	refusesBSON[[]int](t, bson.A{1, nil}, "does not fit")
	refusesBSON[[]int](t, bson.A{bson.MinKey{}}, "does not fit")
	refusesBSON[[2]int](t, bson.A{1}, "1 elements")
	refusesBSON[uuid.UUID](t, []byte{1, 2}, "2 elements")
	refusesBSON[[]byte](t, bson.Binary{Subtype: 4, Data: make([]byte, 16)}, "subtype")
	refusesBSON[settings](t, bson.M{"theme": "dark"}, "use a pointer")

	type nested []nested
	deep := bson.A{}
	for range 2000 {
		deep = bson.A{deep}
	}
	refusesBSON[nested](t, deep, "deep")
}

// survivesDamage cuts a value's bytes at each place, which must be an error, and changes each, which must not panic.
func survivesDamage[T any](t *testing.T, value T) {
	t.Helper()
	typ, data, err := kiln.Some(value).MarshalBSONValue()
	check(t, err)
	for i, original := range data {
		if new(kiln.Opt[T]).UnmarshalBSONValue(typ, data[:i]) == nil {
			t.Errorf("%v was read from %d of its %d bytes", value, i, len(data))
		}
		for b := range 256 {
			data[i] = byte(b)
			var got kiln.Opt[T]
			if err := got.UnmarshalBSONValue(typ, data); (err != nil) != got.IsZero() {
				t.Errorf("% x gave %v and the error %v", data, got, err)
			}
		}
		data[i] = original
	}
}

func TestDamagedBSON(t *testing.T) {
	survivesDamage(t, [][]string{{"", "a"}, {}})
	survivesDamage(t, [][]byte{{1}})
	survivesDamage(t, []bool{true})
	survivesDamage(t, []float64{1})
	survivesDamage(t, bson.ObjectID{1})
}

func TestOptIsNeverAnEmptyDocument(t *testing.T) {
	const remedy = "mongo-driver/v2"
	_, err := bsonv1.Marshal(field[kiln.Opt[int]]{kiln.Some(1)})
	expectError(t, err, remedy)
	for _, stored := range []any{1, nil, bson.M{}} {
		data, err := bson.Marshal(bson.M{"v": stored})
		check(t, err)
		expectError(t, bsonv1.Unmarshal(data, new(field[kiln.Opt[int]])), remedy)
		expectError(t, bson.Unmarshal(data, new(kiln.Opt[int])), "named field")
	}
	_, err = bson.Marshal(kiln.Some(1))
	expectError(t, err, "named field")
}
