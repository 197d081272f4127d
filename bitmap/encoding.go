package bitmap

import (
	"encoding/json"
	"fmt"

	"github.com/kermes/kermes/internal/codec"
	"github.com/kermes/kermes/internal/pages"
)

const encodingName = "bitmap"

// MarshalBinary returns a checksummed encoding in which runs of zeros take a few
// bytes each. For the bytes that Redis holds, see [Bitmap.Bytes].
func (b *Bitmap) MarshalBinary() ([]byte, error) {
	return codec.Marshal(encodingName, b.store().Encode), nil
}

// UnmarshalBinary replaces b with what MarshalBinary wrote. An error changes
// nothing; damaged data is [ErrCorrupt].
func (b *Bitmap) UnmarshalBinary(data []byte) error {
	var loaded pages.Store
	if err := codec.Unmarshal(data, encodingName, loaded.Decode); err != nil {
		return err
	}
	b.store().Take(&loaded)
	return nil
}

// UnmarshalJSON replaces b with an object like {"len":2,"bits":[1,5,9]}. The
// length grows to hold the bits, so it may be left out. On an error, and for
// null, b is unchanged.
func (b *Bitmap) UnmarshalJSON(data []byte) error {
	var object *struct {
		Len  int     `json:"len"`
		Bits []int64 `json:"bits"`
	}
	if err := json.Unmarshal(data, &object); err != nil {
		return fmt.Errorf("bitmap: %w", err)
	}
	if object == nil {
		return nil
	}
	var loaded Bitmap
	if err := loaded.Resize(object.Len); err != nil {
		return err
	}
	for _, offset := range object.Bits {
		if offset < 0 || offset >= 8*MaxLen {
			return fmt.Errorf("%w: bit %d", ErrOffset, offset)
		}
		loaded.store().SetBit(uint64(offset), true)
	}
	b.store().Take(loaded.store())
	return nil
}
