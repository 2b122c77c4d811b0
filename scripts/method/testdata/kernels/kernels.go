package kernels

func sum(data []byte) (total int) {
	for _, b := range data {
		total += int(b)
	}
	return total
}

func hash(data []byte) int {
	h := uint32(5381)
	for _, b := range data {
		h = h*33 ^ uint32(b)
	}
	return int(h)
}

func vowels(data []byte) (count int) {
	for _, b := range data {
		switch b {
		case 'a', 'e', 'i', 'o', 'u':
			count++
		}
	}
	return count
}

func longestRise(data []byte) (longest int) {
	run := 0
	for i := 1; i < len(data); i++ {
		run++
		if data[i] <= data[i-1] {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

func ones(data []byte) (count int) {
	for _, b := range data {
		for ; b != 0; b &= b - 1 {
			count++
		}
	}
	return count
}

func commonest(data []byte) (best int) {
	var counts [256]int
	for _, b := range data {
		counts[b]++
	}
	for b := range counts {
		if counts[b] > counts[best] {
			best = b
		}
	}
	return best
}

func sortGroups(data []byte) (check int) {
	for ; len(data) >= 16; data = data[16:] {
		group := [16]byte(data)
		for i := range group {
			for j := i; j > 0 && group[j] < group[j-1]; j-- {
				group[j], group[j-1] = group[j-1], group[j]
			}
		}
		check += int(group[7])
	}
	return check
}

func distinctPairs(data []byte) int {
	seen := map[[2]byte]bool{}
	for ; len(data) >= 8; data = data[8:] {
		seen[[2]byte(data)] = true
	}
	return len(seen)
}

func words(data []byte) int {
	var found []string
	start := 0
	for i, b := range data {
		if b < 'd' {
			found, start = append(found, string(data[start:i])), i+1
		}
	}
	return len(found)
}

func walk(data []byte) int {
	row, col := 4, 4
	for _, b := range data {
		r, c := row+int(b%3)-1, col+int(b/3%3)-1
		if r >= 0 && r < 8 && c >= 0 && c < 8 {
			row, col = r, c
		}
	}
	return 8*row + col
}
