package workload

// ColorGroup is a message so small that a call's fixed costs decide its time.
//
//kiln:generate
//easyjson:json
type ColorGroup struct {
	ID     int
	Name   string
	Colors []string
}

type plainColorGroup ColorGroup

const colorGroupDocument = `{"ID":1,"Name":"Reds","Colors":["Crimson","Red","Ruby","Maroon"]}`
