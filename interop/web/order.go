package web

// An Order is what each server receives, and sends back as accepted.
type Order struct {
	Item     string `json:"item" kiln:",required"`
	Accepted bool   `json:"accepted"`
}
