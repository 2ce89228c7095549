package nn

import "math"

// VMFNormaliser returns N(κ) = −ln C(κ), where C normalises the von Mises-Fisher
// density C·exp(κ·cos) on the unit sphere in dim ≥ 2 dimensions, and its derivative:
//
//	N(κ) = (dim/2)·ln 2π + ln I_ν(κ) − ν·ln κ      N′(κ) = I_(ν+1)(κ) / I_ν(κ)      ν = dim/2 − 1
//
// I is the modified Bessel function of the first kind. It overflows or
// underflows for most arguments, and is never formed.
func VMFNormaliser(dim int, kappa float64) (n, slope float64) {
	rise, slope := vmfRise(dim, kappa)
	return logSphereArea(dim) + rise, slope
}

// logSphereArea is N(0).
func logSphereArea(dim int) float64 {
	half := float64(dim) / 2
	logGamma, _ := math.Lgamma(half)
	return math.Ln2 + half*math.Log(math.Pi) - logGamma
}

// vmfRise returns N(κ) − N(0) and N′(κ).
func vmfRise(dim int, kappa float64) (rise, slope float64) {
	nu := float64(dim)/2 - 1
	switch {
	case kappa == 0:
		return 0, 0
	case kappa < 500:
		return besselSeries(nu, kappa)
	}
	logI, slope := besselDebye(nu, kappa)
	logGamma, _ := math.Lgamma(nu + 1)
	return logI - nu*math.Log(kappa/2) + logGamma, slope
}

// besselSeries sums Γ(ν+1)·(2/κ)^ν·I_ν(κ) = Σ t_j, where t_0 = 1 and
// t_j = t_(j−1)·κ²/(4j(ν+j)). The sum is at most e^κ.
func besselSeries(nu, kappa float64) (logSum, slope float64) {
	term, tail, weighted := 1.0, 0.0, 0.0
	for j := 1.0; term > 1e-17*tail; j++ {
		weighted += term / (nu + j) // j·t_j without its factor κ²/4, which may underflow
		term *= kappa * kappa / (4 * j * (nu + j))
		tail += term
	}
	return math.Log1p(tail), kappa / 2 * weighted / (1 + tail)
}

// debye holds the polynomials u_k(p)/p^k of Debye's expansion, in powers of p².
var debye = [][]float64{
	{1},
	{3.0 / 24, -5.0 / 24},
	{81.0 / 1152, -462.0 / 1152, 385.0 / 1152},
	{30375.0 / 414720, -369603.0 / 414720, 765765.0 / 414720, -425425.0 / 414720},
	{4465125.0 / 39813120, -94121676.0 / 39813120, 349922430.0 / 39813120, -446185740.0 / 39813120, 185910725.0 / 39813120},
}

// besselDebye returns ln I_ν(κ) and N′(κ) from Debye's expansion. With
// r = √(ν²+κ²) and p = ν/r its terms are u_k(p)/ν^k, which fall as r^−k whatever
// ν is, so from κ = 500 the first one left out is below 1e-14.
func besselDebye(nu, kappa float64) (logI, slope float64) {
	r := math.Hypot(nu, kappa)
	var sum, dSum float64 // Σ and dΣ/dr
	for k, polynomial := range debye {
		scale := math.Pow(r, -float64(k))
		for j, coefficient := range polynomial {
			sum += coefficient * scale
			dSum -= float64(k+2*j) * coefficient * scale / r
			scale *= (nu / r) * (nu / r)
		}
	}
	logI = r + nu*math.Log(kappa/(nu+r)) - math.Log(2*math.Pi*r)/2 + math.Log(sum)
	return logI, kappa/(nu+r) + kappa/r*(dSum/sum-0.5/r)
}
