// Package kilnhttp reads request bodies by their Content-Type, and writes
// responses in the format that Accept asks for. That is JSON, unless
// [Options.Formats] lists MessagePack, CBOR, Binc or Simple too.
//
//	func create(w http.ResponseWriter, r *http.Request) {
//		var order Order
//		if err := kilnhttp.Read(r, &order); err != nil {
//			kilnhttp.WriteError(w, err)
//			return
//		}
//		if err := kilnhttp.Write(w, r, http.StatusCreated, &order); err != nil {
//			kilnhttp.WriteError(w, err)
//		}
//	}
//
// A client's choice of format never gets around a type's rules for JSON. If another format would pass
// over a MarshalJSON or UnmarshalJSON method anywhere in a value, or show a field that JSON hides, the
// value is read and written as JSON only.
//
// The memory that a body may take is in proportion to its length: see [Options.Limits].
package kilnhttp
