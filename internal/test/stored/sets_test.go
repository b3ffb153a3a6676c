package stored_test

import (
	_ "github.com/kiln/kiln/internal/test/stored/v1/easy"
	_ "github.com/kiln/kiln/internal/test/stored/v1/native"
	_ "github.com/kiln/kiln/internal/test/stored/v1/selfer"
	_ "github.com/kiln/kiln/internal/test/stored/v1/shadowed"
	_ "github.com/kiln/kiln/internal/test/stored/v1/shadowed/plain"
)
