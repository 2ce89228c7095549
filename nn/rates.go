package nn

// ScaleRates makes the learning rate of each weight proportional to its present magnitude, as Adafactor does (Shazeer and
// Stern, 2018). It suits a network that is trained already, whose matrices may differ in size a hundredfold.
func (p *Params) ScaleRates() {
	const least = 0.01 // so that a weight near zero, such as a bias, can still move
	for param := range p.All() {
		param.RateScale = max(magnitude(param.Value), least)
	}
}
