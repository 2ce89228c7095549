package nn

import (
	"hash/fnv"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
)

// Params is the set of a network's weights. The zero value is empty.
type Params struct {
	groups []*Group
	named  map[string]*Group
}

// A Group is a set of weights that are updated together or not at all, such as those of one layer. They lie in one
// contiguous block of memory, and so do their gradients.
type Group struct {
	name           string
	params         []*Param
	weights, grads tensor.Tensor
	frozenRows     []frozenRow
	reached        bool
}

// Gradient returns the gradients of all the group's weights, as one row.
func (g *Group) Gradient() tensor.Tensor { return g.grads }

// Awaits reports whether the rest of a tape's backward pass may still add to the group's gradient.
func (g *Group) Awaits(t *autograd.Tape) bool {
	return slices.ContainsFunc(g.params, func(p *Param) bool { return t.Awaits(&p.Var) })
}

// Reached reports whether a gradient has arrived since the optimiser's last step.
func (g *Group) Reached() bool {
	for _, p := range g.params {
		g.reached = p.Reached() || g.reached
	}
	return g.reached
}

// Reach marks the group as having a gradient that did not come from a tape, such as one from another process.
func (g *Group) Reach() { g.reached = true }

// A frozenRow is a row of a weight matrix whose gradient is zeroed before each update.
type frozenRow struct {
	weight *autograd.Var
	row    int
}

func (g *Group) freezeRow(weight *autograd.Var, row int) {
	g.frozenRows = append(g.frozenRows, frozenRow{weight, row})
}

// A Param is one named matrix of weights.
type Param struct {
	autograd.Var
	Name       string
	Rows, Cols int
	// RateScale, if it is set, multiplies the learning rate of this weight.
	RateScale float64

	init         Init
	fixed, bound bool
	linear       bool // it comes from newLinearMap
}

// Bound reports whether the weight has its value from [Params.Bind], and so cannot change.
func (p *Param) Bound() bool { return p.bound }

// Init is the uniform distribution, Centre ± Radius, from which a weight is initialised.
type Init struct{ Centre, Radius float32 }

// Group returns the group with the given name, and creates it if there is none.
func (p *Params) Group(name string) *Group {
	if g := p.named[name]; g != nil {
		return g
	}
	return p.include(&Group{name: name})
}

// Only returns the groups for whose names wanted returns true. The result shares their weights with p.
func (p *Params) Only(wanted func(group string) bool) *Params {
	only := new(Params)
	for _, g := range p.groups {
		if wanted(g.name) {
			only.include(g)
		}
	}
	return only
}

// Include adds the groups of other whose names p lacks. Their weights are shared, not copied.
func (p *Params) Include(other *Params) {
	for _, g := range other.groups {
		p.include(g)
	}
}

// include adds g to p, unless p has a group of that name, and returns g.
func (p *Params) include(g *Group) *Group {
	if p.named == nil {
		p.named = map[string]*Group{}
	}
	if p.named[g.name] == nil {
		p.named[g.name], p.groups = g, append(p.groups, g)
	}
	return g
}

// New declares a trained matrix, or returns the group's existing matrix of the same name and shape. The matrix has no
// memory before [Params.Allocate] or [Params.Bind].
func (g *Group) New(name string, rows, cols int, init Init) *autograd.Var {
	return g.declare(Param{Name: g.name + "." + name, Rows: rows, Cols: cols, init: init})
}

// newLinearMap is [Group.New] for the matrix of a linear layer, which Muon can train.
func (g *Group) newLinearMap(name string, rows, cols int, init Init) *autograd.Var {
	return g.declare(Param{Name: g.name + "." + name, Rows: rows, Cols: cols, init: init, linear: true})
}

// Fixed declares a matrix that is stored with the weights but never trained.
func (g *Group) Fixed(name string, rows, cols int) *autograd.Var {
	return g.declare(Param{Name: g.name + "." + name, Rows: rows, Cols: cols, fixed: true})
}

func (g *Group) declare(param Param) *autograd.Var {
	for _, p := range g.params {
		if p.Name == param.Name && p.Rows == param.Rows && p.Cols == param.Cols {
			return &p.Var
		}
	}
	g.params = append(g.params, &param)
	return &param.Var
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

// Count returns the number of trainable scalar parameters.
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

// Allocate gives the weights random initial values, and memory for their gradients. A weight's values depend only on the
// seed and on its name. A group with a weight from [Params.Bind] is skipped, and so stays frozen.
func (p *Params) Allocate(d tensor.Device, seed uint64) {
	for _, g := range p.groups {
		if slices.ContainsFunc(g.params, (*Param).Bound) {
			continue
		}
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

// Bind gives each weight the read-only value that find returns for it, which freezes it. It skips the weights that are
// already bound.
func (p *Params) Bind(find func(*Param) (tensor.Tensor, error)) error {
	for param := range p.All() {
		if param.bound {
			continue
		}
		value, err := find(param)
		if err != nil {
			return err
		}
		value.MustBe(param.Name, param.Rows, param.Cols)
		param.Var, param.bound = *autograd.Constant(value), true
	}
	return nil
}
