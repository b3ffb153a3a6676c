package corpus

// ColorGroup is a message so small that a call's fixed costs decide its time.
//
//easyjson:json
type ColorGroup struct {
	ID     int
	Name   string
	Colors []string
}

// ColorGroupDocument holds a [ColorGroup].
const ColorGroupDocument = `{"ID":1,"Name":"Reds","Colors":["Crimson","Red","Ruby","Maroon"]}`
