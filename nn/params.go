package nn

import (
	"hash/fnv"
	"iter"
	"math/rand/v2"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
)

// Params is the set of a network's weights. The zero value is empty.
type Params struct {
	groups []*Group
}

// A Group is weights that are updated together or not at all, such as those of
// one layer. They lie in one flat block, as do their gradients.
type Group struct {
	name           string
	params         []*Param
	weights, grads tensor.Tensor
}

// A Param is one named matrix of weights.
type Param struct {
	autograd.Var
	Name       string
	Rows, Cols int

	init  Init
	fixed bool
}

// Init is the uniform distribution that a weight starts from.
type Init struct{ Centre, Radius float32 }

// Group adds an empty group.
func (p *Params) Group(name string) *Group {
	g := &Group{name: name}
	p.groups = append(p.groups, g)
	return g
}

// New declares a trained matrix. It has no memory before [Params.Allocate] or [Params.Bind].
func (g *Group) New(name string, rows, cols int, init Init) *autograd.Var {
	param := &Param{Name: g.name + "." + name, Rows: rows, Cols: cols, init: init}
	g.params = append(g.params, param)
	return &param.Var
}

// Fixed declares a matrix that is stored with the weights but never trained.
func (g *Group) Fixed(name string, rows, cols int) *autograd.Var {
	v := g.New(name, rows, cols, Init{})
	g.params[len(g.params)-1].fixed = true
	return v
}

// All yields the weights in the order of their declaration.
func (p *Params) All() iter.Seq[*Param] {
	return func(yield func(*Param) bool) {
		for _, g := range p.groups {
			for _, param := range g.params {
				if !yield(param) {
					return
				}
			}
		}
	}
}

// Count returns the number of trained weights.
func (p *Params) Count() (n int) {
	for _, g := range p.groups {
		n += g.size()
	}
	return n
}

func (g *Group) size() (n int) {
	for _, param := range g.params {
		if !param.fixed {
			n += param.Rows * param.Cols
		}
	}
	return n
}

// Allocate gives the weights random values and room for gradients. A weight's
// values depend only on the seed and on its name.
func (p *Params) Allocate(d tensor.Device, seed uint64) {
	for _, g := range p.groups {
		g.weights, g.grads = tensor.New(d, tensor.F32, 1, g.size()), tensor.New(d, tensor.F32, 1, g.size())
		next := 0
		for _, param := range g.params {
			if param.fixed {
				param.Var = *autograd.Constant(tensor.New(d, tensor.F32, param.Rows, param.Cols))
				continue
			}
			part := func(block tensor.Tensor) tensor.Tensor {
				return block.Columns(next, next+param.Rows*param.Cols).Reshape(param.Rows, param.Cols)
			}
			param.Var = *autograd.Parameter(part(g.weights), part(g.grads))
			next += param.Value.Len()

			name := fnv.New64a()
			name.Write([]byte(param.Name))
			tensor.Uniform(param.Value, rand.New(rand.NewPCG(seed, name.Sum64())), param.init.Centre, param.init.Radius)
		}
	}
}

// Bind makes each weight a constant with the value that find gives it, for inference.
func (p *Params) Bind(find func(*Param) (tensor.Tensor, error)) error {
	for param := range p.All() {
		value, err := find(param)
		if err != nil {
			return err
		}
		value.MustBe(param.Name, param.Rows, param.Cols)
		param.Var = *autograd.Constant(value)
	}
	return nil
}
