package replay

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// A selfCoder is an input type that has a binary form of its own.
type selfCoder interface {
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// A codec turns inputs into bytes and back.
type codec[I any] struct {
	data    []byte
	text    bytes.Buffer
	encoder *json.Encoder // writes to text
}

func newCodec[I any]() (*codec[I], error) {
	c := new(codec[I])
	c.encoder = json.NewEncoder(&c.text)
	t := reflect.TypeFor[I]()
	if implements[selfCoder](t) {
		return c, checkEmbedding(t)
	}
	return c, checkJSON(t, map[reflect.Type]bool{})
}

// encode returns bytes that are good until the next call.
func (c *codec[I]) encode(in *I) (_ []byte, err error) {
	if self, ok := any(in).(selfCoder); ok {
		c.data, err = self.AppendBinary(c.data[:0])
		return c.data, err
	}
	c.text.Reset()
	err = c.encoder.Encode(in)
	return c.text.Bytes(), err
}

func (c *codec[I]) decode(data []byte, in *I) error {
	if self, ok := any(in).(selfCoder); ok {
		return self.UnmarshalBinary(data)
	}
	var zero I
	*in = zero
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(in)
}

// checkJSON refuses a type of which encoding/json would quietly lose a part.
func checkJSON(t reflect.Type, seen map[reflect.Type]bool) error {
	if seen[t] {
		return nil
	}
	seen[t] = true
	if err := checkEmbedding(t); err != nil || decodesItself(t) {
		return err
	}
	switch t.Kind() {
	case reflect.Interface:
		return fmt.Errorf("the input holds the interface %v, whose value cannot be restored", t)
	case reflect.Array, reflect.Slice, reflect.Map, reflect.Pointer:
		return checkJSON(t.Elem(), seen)
	case reflect.Struct:
		return checkFields(t, seen)
	default:
		return nil
	}
}

func checkFields(t reflect.Type, seen map[reflect.Type]bool) error {
	for field := range t.Fields() {
		if field.Name == "_" || field.Tag.Get("json") == "-" {
			continue
		}
		if !field.IsExported() && (!field.Anonymous || field.Type.Kind() != reflect.Struct) {
			return fmt.Errorf("the field %s of %v is not exported, so it would not be recorded", field.Name, t)
		}
		if err := checkJSON(field.Type, seen); err != nil {
			return err
		}
	}
	return nil
}

func implements[Interface any](t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[Interface]()) || reflect.PointerTo(t).Implements(reflect.TypeFor[Interface]())
}

func decodesItself(t reflect.Type) bool {
	return implements[json.Unmarshaler](t) || implements[encoding.TextUnmarshaler](t)
}

// checkEmbedding refuses an embedded field whose methods would save it alone, or whose
// own fields share a name with others.
func checkEmbedding(t reflect.Type) error {
	if t.Kind() != reflect.Struct || t.NumField() == 1 {
		return nil
	}
	for field := range t.Fields() {
		if field.Anonymous && (decodesItself(field.Type) || implements[selfCoder](field.Type) || isShadowed(field, t)) {
			return fmt.Errorf("%v embeds %v, so not all of it would be recorded; give that field a name", t, field.Type)
		}
	}
	return nil
}

func isShadowed(embedded reflect.StructField, in reflect.Type) bool {
	return embedded.Type.Kind() == reflect.Struct && slices.ContainsFunc(reflect.VisibleFields(embedded.Type), func(inner reflect.StructField) bool {
		found, ok := in.FieldByName(inner.Name)
		return inner.IsExported() && (!ok || found.Index[0] != embedded.Index[0])
	})
}
