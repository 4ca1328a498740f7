//go:build nowindow

package demo

import (
	"context"
	"fmt"
)

func (*game) runWindow(context.Context, Options) error {
	return fmt.Errorf("%w: this build has none", errNoWindow)
}
