// This program is only linked. It uses each of Kiln's runtime packages, and generated code.
package main

import (
	"fmt"
	"net/http"
	"os"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/compat/codec"
	"github.com/kiln/kiln/compat/easyjson"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/fixture/forms"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/kilnhttp"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
	"github.com/kiln/kiln/xml"
)

type Order struct{ ID int }

func (Order) MarshalText() ([]byte, error) { return nil, nil }

//go:noinline
func (Order) Unused() {}

func main() {
	for _, v := range []any{new(Order), new(forms.Own)} {
		for _, marshal := range []func(any) ([]byte, error){
			json.Marshal, msgpack.Marshal, cbor.Marshal, binc.Marshal, simple.Marshal, csv.Marshal, xml.Marshal, fixed.Marshal,
		} {
			fmt.Println(marshal(v))
		}
		for _, unmarshal := range []func([]byte, any) error{
			json.Unmarshal, msgpack.Unmarshal, cbor.Unmarshal, binc.Unmarshal, simple.Unmarshal, csv.Unmarshal, xml.Unmarshal, fixed.Unmarshal,
		} {
			fmt.Println(unmarshal(nil, v))
		}
		for _, handle := range []codec.Handle{new(codec.JsonHandle), new(codec.MsgpackHandle)} {
			fmt.Println(codec.NewEncoder(os.Stdout, handle).Encode(v), codec.NewDecoder(os.Stdin, handle).Decode(v))
		}
		fmt.Println(kilnhttp.Read(new(http.Request), v), kilnhttp.Write(nil, new(http.Request), http.StatusOK, v))
	}
	fmt.Println(easyjson.Marshal(new(easyjson.RawMessage)))
	fmt.Println(easyjson.Unmarshal(nil, new(easyjson.RawMessage)), kiln.Verify())
}
