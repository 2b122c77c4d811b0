module setups

go 1.26
