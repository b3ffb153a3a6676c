package schema

// CSV is the format of rows.
var CSV = &Format{Name: "csv", TagKeys: []string{"csv", "json"}, Methods: []MethodPair{textMethods}}
