package schema

// XML follows encoding/xml.
var XML = &Format{Name: "xml", TagKeys: []string{"xml"}, Methods: []MethodPair{{MarshalXML, UnmarshalXML}, textMethods}}
