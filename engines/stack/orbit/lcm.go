package orbit

// cofactors holds q divided by the greatest common divisor of p and q, by q and p%q.
type cofactors [32][32]uint8

func (c *cofactors) prepare() {
	for q := uint32(1); q < 32; q++ {
		for p := range q {
			c[q][p] = uint8(q / gcd(p, q))
		}
	}
}

// lcm returns the least common multiple. It is quick if q is small.
func (c *cofactors) lcm(p, q uint32) int {
	if q < 32 {
		return int(p) * int(c[q][p%q%32])
	}
	return int(p / gcd(p, q) * q)
}

func gcd(p, q uint32) uint32 {
	for q != 0 {
		p, q = q, p%q
	}
	return p
}
