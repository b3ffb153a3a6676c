package main

import "github.com/kiln/kiln/bench/protobuf/messages"

// Kiln's code stands outside the messages' package, as it does for a program that only imports its messages.
//
//kiln:generate protobuf
type (
	traces     = messages.TracesData
	descriptor = messages.FileDescriptorProto

	getUser    = messages.GetUserRequest
	user       = messages.User
	placeOrder = messages.PlaceOrderRequest
	placed     = messages.PlaceOrderReply
	search     = messages.SearchRequest
	stock      = messages.StockReply
	ack        = messages.Ack
)
