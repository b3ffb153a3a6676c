package record

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/kiln/kiln/bench/traffic/fake"
)

// An AccessLog is what a proxy writes.
type AccessLog struct {
	Requests []Request `json:"requests"`
}

// NewAccessLog makes up a document.
func NewAccessLog(r *rand.Rand) AccessLog {
	return AccessLog{fake.Several(600, func() Request { return NewRequest(r) })}
}

// A Request is one entry of an access log.
type Request struct {
	Time            int64    `json:"time"`
	RequestID       string   `json:"request_id"`
	TraceID         string   `json:"trace_id"`
	Method          string   `json:"method"`
	Host            string   `json:"host"`
	Path            string   `json:"path"`
	Query           string   `json:"query"`
	Protocol        string   `json:"protocol"`
	Status          int      `json:"status"`
	BytesIn         int      `json:"bytes_in"`
	BytesOut        int      `json:"bytes_out"`
	Seconds         float64  `json:"seconds"`
	Cached          bool     `json:"cached"`
	Client          Client   `json:"client"`
	Referrer        string   `json:"referrer"`
	UserAgent       string   `json:"user_agent"`
	Upstream        string   `json:"upstream"`
	UpstreamSeconds float64  `json:"upstream_seconds"`
	Retries         int      `json:"retries"`
	Tags            []string `json:"tags"`
	Spans           []Span   `json:"spans"`
}

// A Client is where a request came from.
type Client struct {
	IP        string  `json:"ip"`
	Port      int     `json:"port"`
	Country   string  `json:"country"`
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	TLS       bool    `json:"tls"`
}

// A Span is one step in serving a request.
type Span struct {
	Name   string `json:"name"`
	Start  int64  `json:"start"`
	Micros int    `json:"micros"`
	Failed bool   `json:"failed"`
}

// NewRequest makes up a request.
func NewRequest(r *rand.Rand) Request {
	now := fake.Time(r).UnixMicro()
	seconds := func() float64 { return math.Round(8e4*r.ExpFloat64()) / 1e6 }
	return Request{
		Time:      now,
		RequestID: fake.HexID(r),
		TraceID:   fake.HexID(r) + fake.HexID(r),
		Method:    fake.Pick(r, "GET", "GET", "GET", "POST", "PUT", "DELETE"),
		Host:      fake.Word(r) + ".example.com",
		Path:      "/" + fake.Phrase(r, 4, "/"),
		Query:     fake.Pick(r, "", "", "q="+fake.Phrase(r, 3, "+"), fmt.Sprintf("page=%d&sort=%s", r.IntN(40), fake.Word(r))),
		Protocol:  fake.Pick(r, "HTTP/1.1", "HTTP/2.0"),
		Status:    fake.Pick(r, 200, 200, 200, 200, 204, 304, 404, 500),
		BytesIn:   int(900 * r.ExpFloat64()),
		BytesOut:  int(40_000 * r.ExpFloat64()),
		Seconds:   seconds(),
		Cached:    r.IntN(3) == 0,
		Client: Client{
			IP:        fmt.Sprintf("10.%d.%d.%d", r.IntN(256), r.IntN(256), r.IntN(256)),
			Port:      1024 + r.IntN(64_000),
			Country:   fake.Pick(r, "BR", "DE", "IN", "JP", "US"),
			Latitude:  float64(r.IntN(120e4)-60e4) / 1e4,
			Longitude: float64(r.IntN(360e4)-180e4) / 1e4,
			TLS:       r.IntN(10) > 0,
		},
		Referrer: fake.Pick(r, "", "https://example.org/"+fake.Phrase(r, 3, "/")),
		UserAgent: fake.Pick(r, fmt.Sprintf("curl/8.%d.0", r.IntN(12)),
			fmt.Sprintf("Mozilla/5.0 (X11; Linux x86_64; rv:%[1]d.0) Gecko/20100101 Firefox/%[1]d.0", 110+r.IntN(30))),
		Upstream:        fmt.Sprintf("%s-%d:8080", fake.Word(r), r.IntN(20)),
		UpstreamSeconds: seconds(),
		Retries:         fake.Pick(r, 0, 0, 0, 1, 2),
		Tags:            fake.Several(r.IntN(4), func() string { return fake.Word(r) }),
		Spans: fake.Several(1+r.IntN(4), func() Span {
			return Span{fake.Phrase(r, 2, "."), now + r.Int64N(1e4), int(9000 * r.ExpFloat64()), r.IntN(20) == 0}
		}),
	}
}
