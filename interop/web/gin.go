package web

import (
	"io"
	"net/http"

	"github.com/gin-gonic/gin"
	ginjson "github.com/gin-gonic/gin/codec/json"

	"github.com/kiln/kiln/json"
)

// Gin has one JSON codec for the whole program.
func init() { ginjson.API = ginCodec{json.Options{Limits: limits}} }

// ginCodec has Marshal and Unmarshal from its options.
type ginCodec struct{ json.Options }

func (c ginCodec) MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	c.Prefix, c.Indent = prefix, indent
	return c.Marshal(v)
}

func (c ginCodec) NewEncoder(w io.Writer) ginjson.Encoder { return c.Options.NewEncoder(w) }
func (c ginCodec) NewDecoder(r io.Reader) ginjson.Decoder { return c.Options.NewDecoder(r) }

// NewGin returns a router whose ordinary JSON calls run Kiln.
func NewGin() *gin.Engine {
	router := gin.New()
	router.POST("/orders", func(c *gin.Context) {
		var order Order
		if err := c.ShouldBindJSON(&order); err != nil {
			c.String(http.StatusBadRequest, "%v", err)
			return
		}
		order.Accepted = true
		c.JSON(http.StatusCreated, &order)
	})
	return router
}
