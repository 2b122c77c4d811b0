package hunt

import (
	"context"
	"fmt"
)

// An earlierFile is a file of --from. Its cases have the dimensions of the search.
type earlierFile[C any] struct {
	path  string
	cases []C
}

func (s *session[C, R]) readEarlier(ctx context.Context, goal *Goal[C]) (files []earlierFile[C], _ error) {
	for _, path := range s.From {
		cases, err := s.game.Read(ctx, path, func(warning string) { s.notef("%s", warning) })
		if err != nil {
			return nil, err
		}
		for i := range cases {
			// Fitting may enlarge a board, so it is left to the cases that there is time for.
			if err := goal.fits(&cases[i]); err != nil {
				return nil, fmt.Errorf("%s: case %d: %w", path, i+1, err)
			}
		}
		files = append(files, earlierFile[C]{path, cases})
	}
	return files, nil
}

func (s *session[C, R]) noteUnscored(scored, all int) {
	if scored < all {
		s.notef("there was time for only %d of the %d cases of --from", scored, all)
	}
}
