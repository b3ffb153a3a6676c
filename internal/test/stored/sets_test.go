package stored_test

import (
	_ "github.com/kiln/kiln/internal/test/stored/v1/easy"
	_ "github.com/kiln/kiln/internal/test/stored/v1/marshalers"
	_ "github.com/kiln/kiln/internal/test/stored/v1/native"
	_ "github.com/kiln/kiln/internal/test/stored/v1/selfer"
)
