package ebitenloop

import (
	"sync"
	"unicode/utf8"
)

// mostTexts is more than the keys, and pairs of keys, that a game is played with.
const mostTexts = 1024

var texts = struct {
	sync.Mutex
	known map[string]string
}{known: map[string]string{}}

// text returns chars as a string. It keeps short ones, so that play allocates none.
func text(chars []byte) string {
	if len(chars) <= 1 || len(chars) > 16 {
		return string(chars)
	}
	texts.Lock()
	defer texts.Unlock()
	known, ok := texts.known[string(chars)]
	if !ok {
		if known = string(chars); len(texts.known) == mostTexts {
			clear(texts.known)
		}
		texts.known[known] = known
	}
	return known
}

func runesText(runes []rune) string {
	chars := make([]byte, 0, 64)
	for _, char := range runes {
		chars = utf8.AppendRune(chars, char)
	}
	return text(chars)
}
