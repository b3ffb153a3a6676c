// Package kilnhttp reads request bodies by their Content-Type, and writes
// responses in the format that Accept asks for: JSON, MessagePack, CBOR, Binc or Simple.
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
package kilnhttp
