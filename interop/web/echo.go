package web

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/kilnhttp"
)

type echoSerializer struct{}

func (echoSerializer) Serialize(c echo.Context, v any, indent string) error {
	return json.Options{Indent: indent}.NewEncoder(c.Response()).Encode(v)
}

// Deserialize goes through kilnhttp for its limits and statuses.
func (echoSerializer) Deserialize(c echo.Context, v any) error {
	// Echo's Decompress leaves Content-Encoding on a body that it has unpacked.
	// Without that middleware, a compressed body is malformed JSON.
	request := c.Request().Clone(c.Request().Context())
	request.Header.Del(echo.HeaderContentEncoding)

	err := kilnhttp.Read(request, v)
	if refusal, ok := errors.AsType[*echo.HTTPError](err); ok { // by BodyLimit or Decompress
		return refusal
	}
	switch status := kilnhttp.Status(err); {
	case err == nil:
		return nil
	case status >= http.StatusInternalServerError:
		return echo.NewHTTPError(status).SetInternal(err)
	default:
		return echo.NewHTTPError(status, err.Error())
	}
}

// NewEcho returns a server whose ordinary JSON calls run Kiln.
func NewEcho() *echo.Echo {
	server := echo.New()
	server.JSONSerializer = echoSerializer{}
	server.POST("/orders", func(c echo.Context) error {
		var order Order
		if err := c.Bind(&order); err != nil {
			return err
		}
		order.Accepted = true
		return c.JSON(http.StatusCreated, &order)
	})
	return server
}
