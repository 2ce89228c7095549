package nn

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/kindred-mt/kindred/tensor"
)

// ErrNotFinite reports a gradient that holds NaN or an infinity.
var ErrNotFinite = errors.New("the gradient is not finite")

// Adam holds the settings of an [Optimiser].
type Adam struct {
	Rectified   bool // RAdam (Liu et al. 2020)
	Beta1       float64
	Beta2       float64
	Epsilon     float64
	WeightDecay float64 // decoupled, as in AdamW
	Clip        float64 // the greatest norm of the whole gradient; 0 is no limit
}

// An Optimiser updates weights from the gradients that have been added up since its last step.
type Optimiser struct {
	// Moments is the optimiser's entire state, which a checkpoint saves and restores.
	Moments []Moments

	settings Adam
	device   tensor.Device
	groups   []*Group
}

// Moments are the running averages of one group's gradient and of its square.
type Moments struct {
	Group        string
	Mean, Square tensor.Tensor
	Steps        int
}

// NewOptimiser returns an optimiser for weights that have been allocated.
func NewOptimiser(d tensor.Device, p *Params, settings Adam) *Optimiser {
	o := &Optimiser{settings: settings, device: d}
	for _, g := range p.groups {
		if g.weights.Len() == 0 { // the group has no trained weights
			continue
		}
		o.groups = append(o.groups, g)
		zeros := func() tensor.Tensor { return tensor.New(d, tensor.F32, 1, g.weights.Len()) }
		o.Moments = append(o.Moments, Moments{Group: g.name, Mean: zeros(), Square: zeros()})
	}
	return o
}

// Step updates the groups that have received a gradient, clears their gradients, and returns the gradient's norm before
// clipping. On error it changes no weight.
func (o *Optimiser) Step(rate float64) (norm float64, err error) {
	var active []int
	var grads []tensor.Tensor
	for i, g := range o.groups {
		if g.Reached() {
			g.reached = false
			for _, h := range g.frozenRows {
				o.device.Clear(h.weight.Grad().Slice(h.row, h.row+1))
			}
			active, grads = append(active, i), append(grads, g.grads)
		}
	}
	norm = math.Sqrt(o.device.SumSquares(grads))
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return norm, ErrNotFinite
	}
	gradScale := 1.0
	if o.settings.Clip > 0 {
		gradScale = min(1, o.settings.Clip/(norm+1e-6))
	}
	for _, i := range active {
		g, m := o.groups[i], &o.Moments[i]
		m.Steps++
		o.update(g, m, o.settings.coefficients(float64(m.Steps), rate, gradScale))
	}
	return norm, nil
}

// update applies one step to a group: at once, unless its weights have rates of their own.
func (o *Optimiser) update(g *Group, m *Moments, step tensor.AdamStep) {
	if !slices.ContainsFunc(g.params, func(p *Param) bool { return p.RateScale != 0 }) {
		o.device.Adam(g.weights, g.grads, m.Mean, m.Square, step)
		return
	}
	end := 0
	for _, p := range g.params {
		if p.fixed {
			continue
		}
		start, own := end, step
		end, own.Rate = end+p.Value.Len(), step.Rate*cmp.Or(p.RateScale, 1)
		o.device.Adam(g.weights.Columns(start, end), g.grads.Columns(start, end), m.Mean.Columns(start, end), m.Square.Columns(start, end), own)
	}
}

// coefficients returns the coefficients of update number t, counted from 1.
func (a Adam) coefficients(t, rate, gradScale float64) tensor.AdamStep {
	s := tensor.AdamStep{
		GradScale: gradScale, Beta1: a.Beta1, Beta2: a.Beta2, Decay: rate * a.WeightDecay,
		Rate: rate / (1 - math.Pow(a.Beta1, t)), RootScale: 1, Epsilon: a.Epsilon,
	}
	unseen := math.Pow(a.Beta2, t) // 1 − unseen is Adam's bias correction of the second moment
	if !a.Rectified {
		s.RootScale = 1 / math.Sqrt(1-unseen)
		return s
	}
	limit := 2/(1-a.Beta2) - 1
	if rho := limit - 2*t*unseen/(1-unseen); rho > 5 {
		s.Rate *= math.Sqrt((1 - unseen) * (rho - 4) * (rho - 2) * limit / ((limit - 4) * (limit - 2) * rho))
	} else { // the variance is not reliable yet, so RAdam takes a plain momentum step
		s.RootScale, s.Epsilon = 0, 1
	}
	return s
}
