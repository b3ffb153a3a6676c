package web

import (
	"net/http"

	"github.com/gofiber/fiber/v3"
	"github.com/gofiber/fiber/v3/middleware/adaptor"

	"github.com/kiln/kiln/json"
)

// NewFiber returns an app whose JSON calls run Kiln.
// Fiber uses request buffers again, so the ZeroCopy option must stay off.
func NewFiber() *fiber.App {
	options := json.Options{Limits: limits}
	app := fiber.New(fiber.Config{JSONEncoder: options.Marshal, JSONDecoder: options.Unmarshal})
	app.Post("/orders", func(c fiber.Ctx) error {
		if !c.Is("json") {
			return fiber.ErrUnsupportedMediaType
		}
		var order Order
		if err := c.Bind().JSON(&order); err != nil {
			return fiber.NewError(fiber.StatusBadRequest, err.Error())
		}
		order.Accepted = true
		return c.Status(fiber.StatusCreated).JSON(&order)
	})
	// More formats go through kilnhttp. In fiber.Config they would let a client get around a type's JSON methods.
	app.Post("/negotiated/orders", adaptor.HTTPHandler(http.StripPrefix("/negotiated", NewMux())))
	return app
}
