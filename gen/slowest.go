package gen

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/games/slowest"
	"github.com/boardbench/boardbench/internal/rules"
)

// slowestFamilies makes a family of each engine's stored cases. They come as they
// are stored, then in each of the board's other symmetries, and then again.
func slowestFamilies[C any](game string, syntax casefile.Syntax[C], shape Shape,
	turn func(rules.Symmetry, *C), clone func(*C) C,
) (families []Family[C]) {
	for _, engine := range slowest.Engines(game) {
		name := slowest.Prefix + engine
		fill := func(ctx context.Context, asked Shape, _ uint64, first int, cases []C) error {
			if asked != shape {
				return errors.New("the shape of a stored case cannot be changed")
			}
			file, err := casefile.ReadAll(ctx, syntax, name, bytes.NewReader(slowest.Text(game, engine)))
			for i := 0; i < len(cases) && err == nil; i++ {
				stored := len(file.Cases)
				cases[i] = clone(&file.Cases[(first+i)%stored])
				turn(rules.Symmetry((first+i)/stored%rules.Symmetries), &cases[i])
			}
			return cmp.Or(ctx.Err(), err)
		}
		about := "The slowest case that hunt has found for " + engine + ", and others that cause the same work"
		families = append(families, Family[C]{name, about, shape, fill})
	}
	return families
}
