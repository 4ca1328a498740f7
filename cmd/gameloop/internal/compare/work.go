package compare

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

const mostWork = time.Second

// Work is the CPU time that a frame costs: steady, or anywhere in a range.
type Work struct{ Least, Most time.Duration }

// UnmarshalText reads "4ms" or "2ms-8ms".
func (w *Work) UnmarshalText(text []byte) error {
	least, most, varies := strings.Cut(string(text), "-")
	if !varies {
		most = least
	}
	var err1, err2 error
	w.Least, err1 = time.ParseDuration(strings.TrimSpace(least))
	w.Most, err2 = time.ParseDuration(strings.TrimSpace(most))
	if err1 != nil || err2 != nil || w.Least > w.Most || w.Most > mostWork {
		return fmt.Errorf("%q is not a cost from 0 to %v, such as 4ms, or a range, such as 2ms-8ms", text, mostWork)
	}
	return nil
}

// String returns the form that UnmarshalText reads.
func (w *Work) String() string {
	if w.Least == w.Most {
		return w.Least.String()
	}
	return w.Least.String() + "-" + w.Most.String()
}

func (w *Work) draw(random *rand.Rand) time.Duration {
	if w.Least == w.Most {
		return w.Least
	}
	return w.Least + time.Duration(random.Int64N(int64(w.Most-w.Least)+1))
}
