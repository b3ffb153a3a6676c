package corpus

// Canada is a country's outline in GeoJSON: almost all floats of 16 or 17 digits.
//
//easyjson:json
type Canada struct {
	Type     string    `json:"type"`
	Features []Feature `json:"features"`
}

// Feature is a named shape.
type Feature struct {
	Type       string            `json:"type"`
	Properties FeatureProperties `json:"properties"`
	Geometry   Polygon           `json:"geometry"`
}

// FeatureProperties describes a Feature.
type FeatureProperties struct {
	Name string `json:"name"`
}

// Polygon is a list of rings, each a list of longitudes and latitudes.
type Polygon struct {
	Type        string         `json:"type"`
	Coordinates [][][2]float64 `json:"coordinates"`
}
