package replay

import (
	"testing"

	"github.com/gameloop-go/gameloop/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m, 100) }
