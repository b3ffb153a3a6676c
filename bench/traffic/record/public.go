package record

// A QuakeFeed is a GeoJSON collection, as the US Geological Survey publishes it.
type QuakeFeed struct {
	Type     string  `json:"type"`
	Features []Quake `json:"features"`
}

// A Quake is a GeoJSON feature, with short floats, URLs and nulls.
type Quake struct {
	Type       string          `json:"type"`
	Properties QuakeProperties `json:"properties"`
	Geometry   Point           `json:"geometry"`
	ID         string          `json:"id"`
}

// QuakeProperties describes a [Quake].
type QuakeProperties struct {
	Magnitude     float64  `json:"mag"`
	Place         string   `json:"place"`
	Time          int64    `json:"time"`
	Updated       int64    `json:"updated"`
	Zone          int      `json:"tz"`
	URL           string   `json:"url"`
	Detail        string   `json:"detail"`
	Felt          *int     `json:"felt"`
	Reported      *float64 `json:"cdi"`
	Estimated     *float64 `json:"mmi"`
	Alert         *string  `json:"alert"`
	Status        string   `json:"status"`
	Tsunami       int      `json:"tsunami"`
	Significance  int      `json:"sig"`
	Network       string   `json:"net"`
	Code          string   `json:"code"`
	IDs           string   `json:"ids"`
	Sources       string   `json:"sources"`
	Types         string   `json:"types"`
	Stations      *int     `json:"nst"`
	Distance      *float64 `json:"dmin"`
	Residual      *float64 `json:"rms"`
	Gap           *float64 `json:"gap"`
	MagnitudeType string   `json:"magType"`
	Type          string   `json:"type"`
	Title         string   `json:"title"`
}

// A Point is a longitude, a latitude and a depth.
type Point struct {
	Type        string    `json:"type"`
	Coordinates []float64 `json:"coordinates"`
}

// An EmojiTable lists emoji.
type EmojiTable []Emoji

// An Emoji has short strings, and short lists of them.
type Emoji struct {
	Emoji          string   `json:"emoji"`
	Description    string   `json:"description"`
	Category       string   `json:"category"`
	Aliases        []string `json:"aliases"`
	Tags           []string `json:"tags"`
	UnicodeVersion string   `json:"unicode_version"`
	IOSVersion     string   `json:"ios_version"`
	SkinTones      bool     `json:"skin_tones,omitempty"`
}

// Results lists football matches.
type Results []Match

// A Match is flat. One that was not played has no scores.
type Match struct {
	Date      string `json:"date"`
	Division  string `json:"division"`
	HomeTeam  string `json:"home_team"`
	AwayTeam  string `json:"away_team"`
	HomeScore *int   `json:"home_score"`
	AwayScore *int   `json:"away_score"`
}
