package sentencepiece

import (
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
)

// A tag is the number and the wire type of a field. A field with a known number
// but another wire type has another tag, so it is skipped, as protobuf asks.
type tag uint64

const (
	varint    = tag(protowire.VarintType)
	fixed32   = tag(protowire.Fixed32Type)
	delimited = tag(protowire.BytesType)
)

// A field has its value in number or in bytes, according to its wire type.
type field struct {
	tag    tag
	number uint64
	bytes  []byte
}

// eachField calls visit on the fields of a protobuf message until one fails.
func eachField(message []byte, visit func(field) error) error {
	for len(message) > 0 {
		number, wireType, size := protowire.ConsumeTag(message)
		if size < 0 {
			return wireError(size)
		}
		message = message[size:]
		f := field{tag: tag(protowire.EncodeTag(number, wireType))}
		switch wireType {
		case protowire.VarintType:
			f.number, size = protowire.ConsumeVarint(message)
		case protowire.Fixed32Type:
			var bits uint32
			bits, size = protowire.ConsumeFixed32(message)
			f.number = uint64(bits)
		case protowire.BytesType:
			f.bytes, size = protowire.ConsumeBytes(message)
		default:
			size = protowire.ConsumeFieldValue(number, wireType, message)
		}
		if size < 0 {
			return wireError(size)
		}
		if err := visit(f); err != nil {
			return err
		}
		message = message[size:]
	}
	return nil
}

func wireError(code int) error {
	err := protowire.ParseError(code)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("cut short, or not a model: %w", err)
	}
	return fmt.Errorf("damaged, or not a model: %w", err)
}
