package trial

import (
	"slices"
	"time"

	"github.com/kiln/kiln/internal/tool/measure"
)

// The contestants that a report's ratios and headlines are about.
const (
	Baseline = "encoding/json"
	KilnJSON = "kiln/json"
	// ProtobufGo is the baseline for a generated message that no JSON library can read.
	ProtobufGo = "protobuf-go"
)

// A Report is all that a trial found. Its JSON is what kiln bench -json prints.
// Times, sizes and allocations are means over the samples.
type Report struct {
	Type        string              `json:"type"`
	Package     string              `json:"package"`
	Time        time.Time           `json:"time"`
	Environment measure.Environment `json:"environment"`
	Samples     Samples             `json:"samples"`
	Warnings    []string            `json:"warnings"`
	Contestants []Contestant        `json:"contestants"`
	Races       []Race              `json:"races"`
}

// Samples says what was measured on.
type Samples struct {
	Source string  `json:"source,omitempty"`
	Seed   *uint64 `json:"seed,omitempty"` // if the values were made
	Found  int     `json:"found"`
	Used   int     `json:"used"`
}

// A Contestant is a library and how its round trip went.
type Contestant struct {
	Name    string `json:"name"`
	Format  string `json:"format"`
	Kiln    bool   `json:"kiln"`
	Version string `json:"version,omitempty"`
	About   string `json:"about"`
	Status  Status `json:"status"`
	Reason  string `json:"reason,omitempty"` // for any status but Timed
	// Changes are the ways, harmless to data, in which values come back different.
	Changes     []string `json:"changes,omitempty"`
	Size        float64  `json:"encodedBytes,omitempty"`
	GzippedSize float64  `json:"gzippedBytes,omitempty"`
}

// A Status says whether a contestant was timed, or why not.
type Status string

// The statuses.
const (
	Timed       Status = "timed"
	EncodesOnly Status = "encodes only"
	Unfit       Status = "does not fit"
	Fails       Status = "fails"
	Loses       Status = "loses data"
)

// Allows reports whether a contestant with the status is timed in a direction.
func (s Status) Allows(d Direction) bool { return s == Timed || s == EncodesOnly && d == Encode }

// A Direction is the work of a race.
type Direction string

// The directions.
const (
	Decode     Direction = "decode"
	Encode     Direction = "encode"
	ReadDecode Direction = "read+decode"
)

// A Race is the contestants timed in turns at one kind of work.
type Race struct {
	Direction Direction `json:"direction"`
	Parallel  bool      `json:"parallel"`
	Cores     int       `json:"cores"`
	// Baseline names the contestant that speeds are against: the constant Baseline, if that took part.
	Baseline string  `json:"baseline"`
	Scores   []Score `json:"scores"` // the fastest first
}

// A Score is how one contestant did in a race.
type Score struct {
	Name string `json:"name"`
	// Place is shared by contestants that tie.
	Place      int     `json:"place"`
	Time       float64 `json:"nsPerOp"`
	Spread     float64 `json:"spread"`
	Throughput float64 `json:"mbPerSecond"`
	Allocs     float64 `json:"allocsPerOp"`
	Bytes      float64 `json:"bytesPerOp"`
	// Speedup is how many times as fast as the race's baseline it is.
	Speedup float64 `json:"speedup"`
	// Tie says that it cannot be told from that baseline.
	Tie    bool      `json:"tie"`
	Rounds []float64 `json:"roundsNsPerOp"`
	Calls  int       `json:"opsPerRound"`
}

// Contestant returns the one of a name, which a score has given.
func (r *Report) Contestant(name string) Contestant {
	return r.Contestants[slices.IndexFunc(r.Contestants, func(c Contestant) bool { return c.Name == name })]
}

// Score returns a contestant's score, if it took part.
func (r Race) Score(name string) (Score, bool) {
	if i := slices.IndexFunc(r.Scores, func(s Score) bool { return s.Name == name }); i >= 0 {
		return r.Scores[i], true
	}
	return Score{}, false
}
