package measure

import "compress/gzip"

// GzippedSize returns the total size of the messages when each is compressed
// on its own at gzip's default level, as the body of a response would be.
func GzippedSize(messages ...[]byte) int {
	var size counter
	w := gzip.NewWriter(&size)
	for _, message := range messages {
		w.Reset(&size)
		// A counter takes every write, so neither call can fail.
		_, _ = w.Write(message)
		_ = w.Close()
	}
	return int(size)
}

type counter int

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}
