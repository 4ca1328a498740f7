package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gameloop-go/gameloop/internal/table"
)

// read returns the numbers in the column b, and the first row refused or the error.
func read(text string) string {
	var tally table.Tally
	var numbers []float64
	_, err := table.NewReader(strings.NewReader(text), &tally).Read(func(h table.Header) (*table.Format, error) {
		column := h.Find("b")
		if column < 0 || h.Find("a") < 0 {
			return nil, nil
		}
		return &table.Format{Numbers: []int{column}, Read: func(r *table.Row) error {
			number, err := r.Number(column)
			if err == nil {
				numbers = append(numbers, number)
			}
			return err
		}}, nil
	})
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(fmt.Sprint(numbers, " ", tally.FirstUnused))
}

func TestTheSeparatorAndTheMarkAreChosenOnce(t *testing.T) {
	for _, c := range [][2]string{
		{"a;b\n1;16,667\n2;1.016,5\n3;1 016\n", "[16.667 1016.5 1016]"},
		{"a\tb\n\t16.667\n", "[16.667]"},
		{"a;b\n1;16,5\n2,17\n", "[16.5] line 3: column 2 is empty"},
		{"a;b\n1;16.5\n2;17,5\n3;18,5\n", `[17.5 18.5] line 2: "16.5" is not a number`},
		{"a;b\n1;1.234\n2;17,5\n", `line 2: "1.234" may be decimals or thousands`},
		{"a;b\n1;1.234.567\n2;1,5\n", "[1.234567e+06 1.5]"},
		{"a;b\n" + strings.Repeat("\n", 300) + "1;1,5\n2;2.5\n", `[1.5] line 303: "2.5" is not a number`},
		{"a,b\n\"x,1\ny,2\n27\" wide,3\n", "[2 3] line 2: its quotes do not match"},
		{"a,b\r\n1,1\r2,1_0\n3,0x1\r\n4,Inf\n5,1e999\n", `[1] line 3: "1_0" is not a number`},
		{"", "the file is empty"},
	} {
		if got := read(c[0]); !strings.HasPrefix(got, c[1]) {
			t.Errorf("%.60q: got %s, want %s", c[0], got, c[1])
		}
	}
}
