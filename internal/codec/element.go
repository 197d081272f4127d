package codec

import (
	"errors"
	"fmt"
	"math"
	"reflect"
)

// Class is how an element is encoded. The values are stored in files.
type Class byte

// The classes of element.
const (
	ClassText     Class = 's'
	ClassSigned   Class = 'i'
	ClassUnsigned Class = 'u'
	ClassFloat    Class = 'f'
)

// Element encodes the elements of a generic container.
type Element[T any] struct {
	Class Class
	Write func(*Writer, T)
	Read  func(*Reader) T
}

// Strings encodes string elements.
var Strings = Element[string]{ClassText, (*Writer).Text, (*Reader).Text}

// Floats encodes float64 elements.
var Floats = Element[float64]{ClassFloat, (*Writer).Float, (*Reader).Float}

// ElementOf returns the encoding of T, which must be a string or number type,
// named or not. For any other it returns errors.ErrUnsupported.
func ElementOf[T any]() (Element[T], error) {
	if e, ok := any(Strings).(Element[T]); ok {
		return e, nil
	}
	if e, ok := any(Floats).(Element[T]); ok {
		return e, nil
	}
	// One scratch value serves every element, so that reflection allocates
	// once. The result is therefore for one goroutine.
	scratch := new(T)
	value := reflect.ValueOf(scratch).Elem()
	var (
		class Class
		write func(*Writer)
		read  func(*Reader) (fits bool)
	)
	switch {
	case value.Kind() == reflect.String:
		class, write = ClassText, func(w *Writer) { w.Text(value.String()) }
		read = func(r *Reader) bool { value.SetString(r.Text()); return true }
	case value.CanInt():
		class, write = ClassSigned, func(w *Writer) { w.Int(value.Int()) }
		read = func(r *Reader) bool { n := r.Int(); value.SetInt(n); return value.Int() == n }
	case value.CanUint():
		class, write = ClassUnsigned, func(w *Writer) { w.Uint(value.Uint()) }
		read = func(r *Reader) bool { n := r.Uint(); value.SetUint(n); return value.Uint() == n }
	case value.CanFloat():
		class, write = ClassFloat, func(w *Writer) { w.Float(value.Float()) }
		read = func(r *Reader) bool { f := r.Float(); value.SetFloat(f); return value.Float() == f || math.IsNaN(f) }
	default:
		return Element[T]{}, fmt.Errorf("%w: binary encoding needs string or number elements, not %s", errors.ErrUnsupported, value.Type())
	}
	return Element[T]{
		Class: class,
		Write: func(w *Writer, v T) { *scratch = v; write(w) },
		Read: func(r *Reader) T {
			if !read(r) {
				r.Failf("a number does not fit %s", value.Type())
			}
			return *scratch
		},
	}, nil
}
