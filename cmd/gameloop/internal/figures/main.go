// Figures draws the docs' charts of simulated displays. Run it from the root of the project.
package main

import (
	"errors"
	"log"
)

func main() {
	if err := errors.Join(drawJudder("docs/judder.png"), drawLag("docs/lag.png")); err != nil {
		log.Fatal(err)
	}
}
