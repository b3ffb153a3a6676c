package corpus

// SourceTree is the history of a source repository: a deep tree of small
// objects, mostly numbers, without white space.
//
//easyjson:json
type SourceTree struct {
	Tree     *SourceNode `json:"tree"`
	Username string      `json:"username"`
}

// SourceNode is a file or a folder. Its times are Unix times.
type SourceNode struct {
	Name     string       `json:"name"`
	Kids     []SourceNode `json:"kids"`
	CLWeight float64      `json:"cl_weight"`
	Touches  int          `json:"touches"`
	MinT     int64        `json:"min_t"`
	MaxT     int64        `json:"max_t"`
	MeanT    int64        `json:"mean_t"`
}
