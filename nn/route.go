package nn

import "fmt"

// A Route names the groups of weights that a network is made of. Networks that are declared in one [Params] share the
// groups that have the same name.
type Route struct {
	Encoder, Decoder Half
	Head             string // holds the weights of the output layer, other than the target embedding
}

// A Half names the groups of an encoder or of a decoder.
type Half struct {
	Table  string   // holds the embedding
	Layers []string // one for each layer, in the order in which they run
	Norm   string   // holds the final norm

	Adapters []Adapter // are added to the groups above, which must then be frozen
}

// Route returns the route of a network that shares no weights with another. The names of its groups begin with prefix.
func (c Config) Route(prefix string) Route {
	half := func(table, side string, layers int) Half {
		h := Half{Table: prefix + table, Norm: prefix + side}
		for i := range layers {
			h.Layers = append(h.Layers, fmt.Sprintf("%s%s.%d", prefix, side, i))
		}
		return h
	}
	r := Route{half("source", "encoder", c.EncoderLayers), half("target", "decoder", c.DecoderLayers), prefix + "target"}
	if c.Tied {
		r.Encoder.Table = r.Decoder.Table
	}
	return r
}
