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
	Muon        bool // the weights of linear layers are updated by Muon (Jordan et al. 2024), and only the rest by Adam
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
	// Precision is that of Muon's matrix products, at first F32.
	Precision tensor.DType

	settings Adam
	device   tensor.Device
	groups   []*Group
	scratch  []*tensor.Arena // for Muon, on each of the device's lanes
}

// Moments are the running averages of one group's gradient and of its square.
type Moments struct {
	Group        string
	Mean, Square tensor.Tensor
	Steps        int
}

// NewOptimiser returns an optimiser for weights that have been allocated.
func NewOptimiser(d tensor.Device, p *Params, settings Adam) *Optimiser {
	o := &Optimiser{Precision: tensor.F32, settings: settings, device: d}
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
	var matrices []muonUpdate
	for _, i := range active {
		o.Moments[i].Steps++
		matrices = append(matrices, o.update(o.groups[i], &o.Moments[i], rate, gradScale)...)
	}
	o.applyMuon(matrices)
	return norm, nil
}

// update applies a step of Adam to a group, at once if all its weights are treated alike. It returns the updates that
// are left to Muon.
func (o *Optimiser) update(g *Group, m *Moments, rate, gradScale float64) (matrices []muonUpdate) {
	step := o.settings.coefficients(float64(m.Steps), rate, gradScale)
	byMuon := func(p *Param) bool { return o.settings.Muon && p.linear }
	if !slices.ContainsFunc(g.params, func(p *Param) bool { return p.RateScale != 0 || byMuon(p) }) {
		o.device.Adam(g.weights, g.grads, m.Mean, m.Square, step)
		return nil
	}
	end := 0
	for _, p := range g.params {
		if p.fixed {
			continue
		}
		start, own, scale := end, step, cmp.Or(p.RateScale, 1)
		end, own.Rate = end+p.Value.Len(), step.Rate*scale
		weight, grad, mean, square := g.weights.Columns(start, end), g.grads.Columns(start, end), m.Mean.Columns(start, end), m.Square.Columns(start, end)
		if byMuon(p) {
			matrices = append(matrices, muonUpdate{weight, grad, mean, square, p.Rows, step, rate * scale})
		} else {
			o.device.Adam(weight, grad, mean, square, own)
		}
	}
	return matrices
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
