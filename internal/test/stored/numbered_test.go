package stored_test

import _ "github.com/kiln/kiln/internal/test/stored/v1/numbered"
