package web

import (
	"github.com/gofiber/fiber/v3"

	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
)

// NewFiber returns an app whose JSON, MessagePack and CBOR calls run Kiln.
// Fiber uses request buffers again, so the ZeroCopy option must stay off.
func NewFiber() *fiber.App {
	app := fiber.New(fiber.Config{
		JSONEncoder: json.Marshal, JSONDecoder: json.Unmarshal,
		MsgPackEncoder: msgpack.Marshal, MsgPackDecoder: msgpack.Unmarshal,
		CBOREncoder: cbor.Marshal, CBORDecoder: cbor.Unmarshal,
	})
	app.Post("/orders", func(c fiber.Ctx) error {
		var order Order
		if err := c.Bind().Body(&order); err != nil {
			return fiber.NewError(fiber.StatusBadRequest, err.Error())
		}
		order.Accepted = true
		c.Status(fiber.StatusCreated)
		switch c.Accepts(fiber.MIMEApplicationJSON, fiber.MIMEApplicationMsgPack, fiber.MIMEApplicationCBOR) {
		case fiber.MIMEApplicationMsgPack:
			return c.MsgPack(&order)
		case fiber.MIMEApplicationCBOR:
			return c.CBOR(&order)
		}
		return c.JSON(&order)
	})
	return app
}
