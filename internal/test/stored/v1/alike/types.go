package alike

import (
	"encoding/json"
	"errors"
	"sync"
	"time"
)

//lint:file-ignore U1000 An unexported field decides the form of its struct, used or not.

// A Job's methods write its fields. They differ from Kiln only for some values.
type Job struct {
	Name    string
	Retries int            `json:",omitempty"`
	Timeout *time.Duration // in JSON, in seconds
	Labels  map[string]any
	started bool
}

type plainJob Job

func (j Job) MarshalJSON() ([]byte, error) {
	if j.Timeout != nil {
		j.Timeout = new(*j.Timeout / time.Second)
	}
	return json.Marshal(plainJob(j))
}

func (j *Job) UnmarshalJSON(text []byte) error {
	*j = Job{Retries: 3}
	if err := json.Unmarshal(text, (*plainJob)(j)); err != nil {
		return err
	}
	if j.Timeout != nil {
		*j.Timeout *= time.Second
	}
	if j.Name == "" {
		return errors.New("a job needs a name")
	}
	return nil
}

// An Owner is embedded.
type Owner struct{ ID int }

// An Account has exported fields only through embedding.
type Account struct {
	sync.Mutex
	Owner
	visits int
}

func (a *Account) MarshalJSON() ([]byte, error) { return json.Marshal([3]int{a.visits, a.ID}) }

func (a *Account) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &[2]any{&a.visits, &a.ID})
}

// An Optional is null in JSON unless it is set.
type Optional struct {
	Value int
	isSet bool
}

func (o Optional) MarshalJSON() ([]byte, error) {
	if !o.isSet {
		return []byte("null"), nil
	}
	return json.Marshal(o.Value)
}

func (o *Optional) UnmarshalJSON(text []byte) error {
	o.isSet = string(text) != "null"
	return json.Unmarshal(text, &o.Value)
}

// A Day has methods of its own for a field that the promoted ones left out.
type Day struct {
	time.Time
	Note string `json:"-"`
}

func (d Day) MarshalJSON() ([]byte, error) { return json.Marshal([2]any{d.Time, d.Note}) }
func (d *Day) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &[2]any{&d.Time, &d.Note})
}

// A Record has a field of each type.
//
//kiln:generate
type Record struct {
	Jobs     []Job
	Account  *Account
	Optional Optional
	Day      Day
}

var record = Record{
	Jobs: []Job{
		{Name: "no retries"},
		{Name: "timeout", Retries: 1, Timeout: new(5 * time.Second)},
		{Name: "integer", Retries: 1, Labels: map[string]any{"id": int64(1<<53 + 1)}},
		{Retries: 1},
	},
	Account: &Account{Owner: Owner{7}},
	Day:     Day{Time: time.Date(2024, 3, 9, 0, 0, 0, 0, time.UTC)},
}
