package main

import "fmt"

// takeFlag stores a flag's value, if the flag was given and the value is in range.
func takeFlag[T int | int64](into, given *T, flag string, low, high T) error {
	if given == nil {
		return nil
	}
	if *given < low || *given > high {
		return fmt.Errorf("%s must be from %d to %d, found %d", flag, low, high, *given)
	}
	*into = *given
	return nil
}
