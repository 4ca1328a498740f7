package gameloop

import (
	"fmt"
	"slices"
	"strings"
)

// An enum is the text form of a type's constants, which count from zero.
type enum[T ~int] struct {
	typeName string
	names    []string
}

func (e enum[T]) has(value T) bool { return value >= 0 && int(value) < len(e.names) }

func (e enum[T]) name(value T) string {
	if !e.has(value) {
		return fmt.Sprintf("%s(%d)", e.typeName, int(value))
	}
	return e.names[value]
}

func (e enum[T]) marshal(value T) ([]byte, error) {
	if !e.has(value) {
		return nil, fmt.Errorf("gameloop: there is no %s", e.name(value))
	}
	return []byte(e.names[value]), nil
}

func (e enum[T]) unmarshal(value *T, text []byte) error {
	i, last := slices.Index(e.names, strings.ToLower(strings.TrimSpace(string(text)))), len(e.names)-1
	if i < 0 {
		return fmt.Errorf("gameloop: %s %.64q: write %s or %s", strings.ToLower(e.typeName), text, strings.Join(e.names[:last], ", "), e.names[last])
	}
	*value = T(i)
	return nil
}
