package web

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/gofiber/fiber/v3"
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
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/orders", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{"Content-Type": {mediaType}, "Accept": {mediaType}}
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
}

func TestEcho(t *testing.T) { checkServer(t, serve(t, NewEcho()), inJSON) }

func TestFiber(t *testing.T) {
	app, listener := NewFiber(), listen(t)
	go app.Listener(listener, fiber.ListenConfig{DisableStartupMessage: true})
	defer app.Shutdown()
	checkServer(t, "http://"+listener.Addr().String(), inJSON, inMessagePack, inCBOR)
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
