package engine

// column holds a T for each position of a partition's dictionary. It grows only for
// one that is not zero, so a partition with no use for it pays nothing.
type column[T comparable] []T

func (c column[T]) at(pos int) (value T) {
	if uint(pos) < uint(len(c)) {
		return c[pos]
	}
	return value
}

func (c *column[T]) set(pos int, value T) {
	if pos < len(*c) {
		(*c)[pos] = value
	} else if zero := *new(T); value != zero {
		c.extend(pos, value)
	}
}

func (c *column[T]) extend(pos int, value T) {
	if pos >= cap(*c) {
		// By an eighth, where append would leave up to a quarter unused.
		*c = append(make(column[T], 0, pos+pos/8+8), *c...)
	}
	*c = (*c)[:pos+1]
	(*c)[pos] = value
}

// insert follows the dictionary, whose last position is now last.
func (c *column[T]) insert(pos, last int, value T) {
	if pos != last {
		c.set(last, c.at(pos))
	}
	c.set(pos, value)
}

// remove is the inverse of insert.
func (c *column[T]) remove(pos, last int) {
	if len(*c) == 0 {
		return
	}
	var zero T
	c.set(pos, c.at(last))
	c.set(last, zero)
	*c = shrunk(*c, last)
}
