// Package web shows how Kiln plugs into net/http, Gin, Echo, Fiber and gRPC. Each
// has a file that can be copied, and the tests run them all on the loopback interface.
package web
