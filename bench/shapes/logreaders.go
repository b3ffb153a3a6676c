package shapes

// ShuffledLog has every member of an [AccessLog], but declares them in another order.
//
//kiln:generate
type ShuffledLog struct {
	Requests []ShuffledRequest `json:"requests"`
}

type plainShuffledLog ShuffledLog

// ShuffledRequest reads a [Request].
type ShuffledRequest struct {
	TraceID         string         `json:"trace_id"`
	Referrer        string         `json:"referrer"`
	Query           string         `json:"query"`
	Status          int            `json:"status"`
	Upstream        string         `json:"upstream"`
	Path            string         `json:"path"`
	Cached          bool           `json:"cached"`
	Method          string         `json:"method"`
	Tags            []string       `json:"tags"`
	Spans           []ShuffledSpan `json:"spans"`
	Time            int64          `json:"time"`
	Client          ShuffledClient `json:"client"`
	RequestID       string         `json:"request_id"`
	BytesIn         int            `json:"bytes_in"`
	BytesOut        int            `json:"bytes_out"`
	UserAgent       string         `json:"user_agent"`
	Seconds         float64        `json:"seconds"`
	Host            string         `json:"host"`
	UpstreamSeconds float64        `json:"upstream_seconds"`
	Retries         int            `json:"retries"`
	Protocol        string         `json:"protocol"`
}

// ShuffledClient reads a [Client].
type ShuffledClient struct {
	Longitude float64 `json:"longitude"`
	IP        string  `json:"ip"`
	Country   string  `json:"country"`
	Latitude  float64 `json:"latitude"`
	TLS       bool    `json:"tls"`
	Port      int     `json:"port"`
}

// ShuffledSpan reads a [Span].
type ShuffledSpan struct {
	Start  int64  `json:"start"`
	Micros int    `json:"micros"`
	Failed bool   `json:"failed"`
	Name   string `json:"name"`
}

// LatencyLog takes three members of each request in an [AccessLog], and skips the rest.
//
//kiln:generate
type LatencyLog struct {
	Requests []Latency `json:"requests"`
}

type plainLatencyLog LatencyLog

// Latency reads part of a [Request].
type Latency struct {
	Path    string  `json:"path"`
	Status  int     `json:"status"`
	Seconds float64 `json:"seconds"`
}
