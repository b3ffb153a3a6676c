package service

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"github.com/kiln/kiln/bench/traffic/fake"
)

// A LogEvent has attributes of any type.
type LogEvent struct {
	Time       time.Time      `json:"time"`
	Level      string         `json:"level"`
	Message    string         `json:"msg"`
	Service    string         `json:"service"`
	TraceID    string         `json:"trace_id,omitempty"`
	Attributes map[string]any `json:"attributes"`
}

func newLogEvent(r *rand.Rand) LogEvent {
	attributes := map[string]any{
		"http.method": fake.Pick(r, "GET", "GET", "POST"),
		"http.route":  "/" + fake.Phrase(r, 3, "/"),
		"http.status": fake.Pick(r, 200, 200, 201, 404, 503),
		"duration_ms": math.Round(4e4*r.ExpFloat64()) / 1e3,
	}
	for _, optional := range []struct {
		key   string
		value any
	}{
		{"user", map[string]any{"id": r.IntN(1e7), "email": fake.Email(r), "admin": r.IntN(20) == 0}},
		{"flags", fake.Several(1+r.IntN(3), func() string { return fake.Phrase(r, 2, "_") })},
		{"error", fake.Pick[any](r, nil, "context deadline exceeded", `pq: relation "`+fake.Word(r)+`" does not exist`)},
		{"cache_hit", r.IntN(2) == 0},
		{"attempt", 1 + r.IntN(3)},
		{"peer", newIP(r)},
	} {
		if r.IntN(5) < 2 {
			attributes[optional.key] = optional.value
		}
	}
	return LogEvent{
		Time:       fake.Time(r),
		Level:      fake.Pick(r, "INFO", "INFO", "INFO", "WARN", "ERROR"),
		Message:    fake.Phrase(r, 6, " "),
		Service:    fake.Word(r) + "-api",
		TraceID:    fake.Pick(r, "", fake.HexID(r)+fake.HexID(r)),
		Attributes: attributes,
	}
}

// A Webhook is an envelope, whose payload is passed on unread.
type Webhook struct {
	ID      uuid.UUID         `json:"id"`
	Type    string            `json:"type"`
	Source  string            `json:"source"`
	Time    time.Time         `json:"time"`
	Attempt int               `json:"attempt"`
	Headers map[string]string `json:"headers,omitempty"`
	Data    json.RawMessage   `json:"data"`
}

func newWebhook(r *rand.Rand) Webhook {
	kind, payload := "order.updated", any(newOrder(r))
	if r.IntN(3) == 0 {
		kind, payload = "alert.raised", newLogEvent(r)
	}
	data, err := json.Marshal(payload)
	if err != nil {
		panic(err) // both types can always be encoded
	}
	return Webhook{
		ID:      newUUID(r),
		Type:    kind,
		Source:  fake.URL(r),
		Time:    fake.Time(r),
		Attempt: fake.Pick(r, 1, 1, 1, 2, 5),
		Headers: newLabels(r, "X-Tenant", "X-Region", "Idempotency-Key"),
		Data:    data,
	}
}

// A Session is a user's, with many optional fields, and times in the user's zone.
type Session struct {
	ID        uuid.UUID           `json:"id"`
	User      *uuid.UUID          `json:"userId"`
	Remote    netip.AddrPort      `json:"remote"`
	Allowed   []netip.Prefix      `json:"allowedNetworks,omitempty"`
	Email     *string             `json:"email,omitempty"`
	Verified  *bool               `json:"verified,omitempty"`
	Failures  *int                `json:"failedAttempts,omitempty"`
	Credit    decimal.NullDecimal `json:"credit"`
	Token     []byte              `json:"token"`
	Roles     map[string][]string `json:"roles"`
	Idle      time.Duration       `json:"idleTimeout"`
	StartedAt time.Time           `json:"startedAt"`
	RevokedAt *time.Time          `json:"revokedAt,omitempty"`
}

func newSession(r *rand.Rand) Session {
	started := fake.Time(r).Truncate(time.Millisecond).In(time.FixedZone("", 3600*fake.Pick(r, -8, -5, 0, 1, 9)))
	roles := map[string][]string{}
	for range 1 + r.IntN(3) {
		roles[fake.Word(r)] = []string{"read", "write", "admin"}[:1+r.IntN(3)]
	}
	return Session{
		ID:        newUUID(r),
		User:      fake.Maybe(r, 2, newUUID(r)),
		Remote:    netip.AddrPortFrom(newIP(r), uint16(1024+r.IntN(64_000))),
		Allowed:   fake.Several(r.IntN(3), func() netip.Prefix { return netip.PrefixFrom(newIP(r), 24).Masked() }),
		Email:     fake.Maybe(r, 2, fake.Email(r)),
		Verified:  fake.Maybe(r, 2, r.IntN(4) > 0),
		Failures:  fake.Maybe(r, 5, r.IntN(4)),
		Credit:    decimal.NullDecimal{Decimal: newPrice(r), Valid: r.IntN(2) == 0},
		Token:     fake.Several(32, func() byte { return byte(r.Uint32()) }),
		Roles:     roles,
		Idle:      fake.Pick(r, 15*time.Minute, time.Hour, 12*time.Hour),
		StartedAt: started,
		RevokedAt: fake.Maybe(r, 8, started.Add(time.Duration(r.IntN(9000))*time.Second)),
	}
}
