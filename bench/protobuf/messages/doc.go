// Package messages has the types of the Protocol Buffers benchmark: OTLP's traces, descriptor.proto, and small requests and replies.
package messages

//go:generate go run ../regenerate
