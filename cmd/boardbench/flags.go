package main

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"github.com/alecthomas/kong"
)

// valueMappers replaces kong's own, for every command. Those read 010 as octal,
// and pass text through JSON, which corrupts what is not UTF-8.
func valueMappers() []kong.Option {
	options := []kong.Option{kong.KindMapper(reflect.String, kong.MapperFunc(decodeText))}
	for kind := reflect.Int; kind <= reflect.Uint64; kind++ {
		options = append(options, kong.KindMapper(kind, kong.MapperFunc(decodeDecimal)))
	}
	return options
}

func decodeText(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		target.SetString(token.String())
	}
	return err
}

func decodeDecimal(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("number")
	if err != nil {
		return err
	}
	text, bits, wanted := token.String(), target.Type().Bits(), "a whole number"
	if target.CanInt() {
		var n int64
		n, err = strconv.ParseInt(text, 10, bits)
		target.SetInt(n)
	} else {
		var n uint64
		n, err = strconv.ParseUint(text, 10, bits)
		target.SetUint(n)
		wanted += " from 0 up"
	}
	switch {
	case errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("expected a number that fits %d bits, found %q", bits, text)
	case err != nil:
		return fmt.Errorf("expected %s in decimal digits, found %q", wanted, text)
	}
	return nil
}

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
