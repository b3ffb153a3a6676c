// Package jsonv2 runs JSON's engine and primitives by the rules of encoding/json/v2. It is empty before Go 1.27.
//
// The standard package has three parts in that. It takes the values that the plan marks as delegated, one at
// a time. It takes the whole of a call whose options the primitives do not have. And it words most errors:
// a call that has failed is repeated there, which costs nothing while all goes well.
//
// It knows nothing of Kiln's own features, so it is never given a value that uses one. Such a value
// is refused where the standard package would have to do the work, and its errors are worded here.
package jsonv2
