package native

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
)

//go:generate go tool kiln gen -type Account -naming snake -omitempty -formats json,msgpack
//go:generate go tool kiln gen -type Account -naming camel -tag-keys api,json
//go:generate go tool kiln gen -type Account -naming kebab

type Account struct {
	HTTPServerID int
	Zero         int
	Name         string `api:"a" json:"j"`
}

func init() {
	v, snake := &Account{1, 0, "n"}, kiln.Dialect{Naming: kiln.SnakeCase, OmitEmpty: true}
	stored.JSON("snake", v, json.Options{Dialect: snake})
	stored.MessagePack("snake", v, msgpack.Options{Dialect: snake})
	stored.JSON("camel", v, json.Options{Dialect: kiln.Dialect{Naming: kiln.CamelCase, Tags: "api,json"}})
	stored.JSON("kebab", v, json.Options{Dialect: kiln.Dialect{Naming: kiln.KebabCase}})
}
