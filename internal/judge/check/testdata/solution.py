# A right solution to all three games, written apart from the Go code.
#
#   python3 solution.py newgame|newgame2|king < case.in
import sys


def stacking(tokens, only_bottom):
    numbers = map(int, tokens)
    n, k = next(numbers), next(numbers)
    colours = {complex(x, y): next(numbers) for y in range(1, n + 1) for x in range(1, n + 1)}
    places, headings, piles = [], [], {place: [] for place in colours}
    for piece in range(k):
        y, x, d = next(numbers), next(numbers), next(numbers)
        places.append(complex(x, y))
        headings.append([1, -1, -1j, 1j][d - 1])
        piles[places[piece]].append(piece)
    for turn in range(1, 1001):
        for piece in range(k):
            pile = piles[places[piece]]
            level = pile.index(piece)
            if only_bottom and level > 0:
                continue
            if colours.get(places[piece] + headings[piece], 2) == 2:
                headings[piece] *= -1
            target = places[piece] + headings[piece]
            if colours.get(target, 2) == 2:
                continue
            load = pile[level:]
            del pile[level:]
            piles[target] += reversed(load) if colours[target] == 1 else load
            for carried in load:
                places[carried] = target
            if len(piles[target]) >= 4:
                return turn
    return -1


def king(tokens):
    squares = {"ABCDEFGH"[x] + str(y + 1): complex(x, y) for x in range(8) for y in range(8)}
    names = {place: name for name, place in squares.items()}
    at, stone = squares[tokens[0]], squares[tokens[1]]
    for move in tokens[3:]:
        step = sum({"R": 1, "L": -1, "T": 1j, "B": -1j}[letter] for letter in move)
        pushed = stone + step if at + step == stone else stone
        if at + step in names and pushed in names:
            at, stone = at + step, pushed
    return names[at] + "\n" + names[stone]


game, tokens = sys.argv[1], sys.stdin.read().split()
print(king(tokens) if game == "king" else stacking(tokens, game == "newgame"))
