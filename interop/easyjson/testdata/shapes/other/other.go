// Package other is generated with flags that no other package has.
package other

//go:generate easyjson -all -lower_camel_case -no_std_marshalers -pkg

type Remote struct {
	HTTPServerID int
	URLs         []string
}
