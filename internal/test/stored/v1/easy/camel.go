package easy

//go:generate go tool kiln easyjson -all -lower_camel_case -omit_zero -disallow_unknown_fields -disable_members_unescape camel.go

type Camel struct{ URLs, Zero int }
