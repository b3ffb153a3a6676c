package web

import (
	"bytes"
	"compress/gzip"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/gofiber/fiber/v3"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

// An exchange is a request and its answer, in one format.
type exchange struct{ mediaType, request, answer string }

var (
	inJSON        = exchange{"application/json", `{"item":"pot"}`, `{"item":"pot","accepted":true}`}
	inMessagePack = exchange{"application/vnd.msgpack", "\x81\xa4item\xa3pot", "\x82\xa4item\xa3pot\xa8accepted\xc3"}
	inCBOR        = exchange{"application/cbor", "\xa1\x64item\x63pot", "\xa2\x64item\x63pot\x68accepted\xf5"}
)

func post(t *testing.T, url, mediaType, body string) (status int, contentType, answer string) {
	t.Helper()
	return send(t, url, http.Header{"Content-Type": {mediaType}, "Accept": {mediaType}}, strings.NewReader(body))
}

func send(t *testing.T, url string, header http.Header, body io.Reader) (status int, contentType, answer string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/orders", body)
	if err != nil {
		t.Fatal(err)
	}
	request.Header = header
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, response.Header.Get("Content-Type"), strings.TrimSuffix(string(data), "\n")
}

func checkServer(t *testing.T, url string, exchanges ...exchange) {
	t.Helper()
	for _, x := range exchanges {
		status, contentType, answer := post(t, url, x.mediaType, x.request)
		if status != http.StatusCreated || !strings.HasPrefix(contentType, x.mediaType) || answer != x.answer {
			t.Errorf("%s: got %d %s %q", x.mediaType, status, contentType, answer)
		}
	}
	// Only Kiln knows the required option, so this shows who decodes.
	if status, _, answer := post(t, url, inJSON.mediaType, "{}"); status != http.StatusBadRequest || !strings.Contains(answer, "missing required field") {
		t.Errorf("an order without an item: got %d %q", status, answer)
	}
}

func serve(t *testing.T, handler http.Handler) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

func TestNetHTTP(t *testing.T) { checkServer(t, serve(t, NewMux()), inJSON, inMessagePack, inCBOR) }

func TestGin(t *testing.T) {
	gin.SetMode(gin.TestMode)
	checkServer(t, serve(t, NewGin()), inJSON)
	if status, _, answer := post(t, serve(t, NewGin()), inJSON.mediaType, orderOf(5<<20)); status != http.StatusBadRequest || !strings.Contains(answer, "MaxBytes") {
		t.Errorf("a long order: got %d %.100q", status, answer)
	}
}

func TestEcho(t *testing.T) { checkServer(t, serve(t, NewEcho()), inJSON) }

func orderOf(length int) string { return `{"item":"` + strings.Repeat("x", length) + `"}` }

func gzipped(text string) io.Reader {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	io.WriteString(w, text)
	w.Close()
	return &packed
}

func TestEchoBehindMiddleware(t *testing.T) {
	decompress, limit := middleware.Decompress(), middleware.BodyLimit("64K")
	for _, c := range []struct {
		name       string
		middleware []echo.MiddlewareFunc
		encoding   string
		body       io.Reader
		status     int
		answer     string
	}{
		{"unpacked", []echo.MiddlewareFunc{decompress, limit}, "gzip", gzipped(inJSON.request), 201, inJSON.answer},
		{"unpacked within the limit", []echo.MiddlewareFunc{limit, decompress}, "gzip", gzipped(inJSON.request), 201, inJSON.answer},
		{"unpacked past the limit", []echo.MiddlewareFunc{decompress, limit}, "gzip", gzipped(orderOf(1 << 20)), 413, "Too Large"},
		{"unpacked past MaxBytes", []echo.MiddlewareFunc{limit, decompress}, "gzip", gzipped(orderOf(33 << 20)), 413, "MaxBytes"},
		{"no length, past the limit", []echo.MiddlewareFunc{limit}, "identity", io.MultiReader(strings.NewReader(orderOf(65 << 10))), 413, "Too Large"},
		{"not unpacked", nil, "gzip", gzipped(inJSON.request), 400, "looks like gzip"},
	} {
		server := NewEcho()
		server.Use(c.middleware...)
		status, _, answer := send(t, serve(t, server), http.Header{"Content-Type": {inJSON.mediaType}, "Content-Encoding": {c.encoding}}, c.body)
		if status != c.status || !strings.Contains(answer, c.answer) {
			t.Errorf("%s: got %d %.100q", c.name, status, answer)
		}
	}
}

func TestFiber(t *testing.T) {
	app, listener := NewFiber(), listen(t)
	go app.Listener(listener, fiber.ListenConfig{DisableStartupMessage: true})
	defer app.Shutdown()
	url := "http://" + listener.Addr().String()
	checkServer(t, url, inJSON)
	checkServer(t, url+"/negotiated", inJSON, inMessagePack, inCBOR)
	if status, _, _ := post(t, url, inCBOR.mediaType, inCBOR.request); status != http.StatusUnsupportedMediaType {
		t.Errorf("CBOR without kilnhttp: got %d", status)
	}
}

func TestGRPC(t *testing.T) {
	server, listener := NewGRPC(), listen(t)
	go server.Serve(listener)
	defer server.Stop()
	conn, err := grpc.NewClient("passthrough:///"+listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	reply, err := Accept(t.Context(), conn, &Order{Item: "pot"})
	if err != nil || *reply != (Order{Item: "pot", Accepted: true}) {
		t.Errorf("got %+v, %v", reply, err)
	}
}
