# A solution to newgame2 (Baekjoon 17837) with one mistake, for trying `boardbench check`.
STEPS = [(0, 1), (0, -1), (-1, 0), (1, 0)]
RED, BLUE = 1, 2

n, k = map(int, input().split())
board = [list(map(int, input().split())) for _ in range(n)]
pieces = [[int(x) - 1 for x in input().split()] for _ in range(k)]
stacks = {(row, col): [i] for i, (row, col, _) in enumerate(pieces)}


def move(i):
    row, col, _ = pieces[i]
    for _ in range(2):
        down, across = STEPS[pieces[i][2]]
        r, c = row + down, col + across
        if 0 <= r < n and 0 <= c < n and board[r][c] != BLUE:
            level = stacks[row, col].index(i)
            load, stacks[row, col] = stacks[row, col][level:], stacks[row, col][:level]
            stacks.setdefault((r, c), []).extend(load[::-1] if board[r][c] == RED else load)
            for j in load:
                pieces[j][:2] = r, c
            return len(stacks[r, c])
        pieces[i][2] ^= 1
    return 0


print(next((turn for turn in range(1, 1001) if any(move(i) >= 4 for i in range(k))), -1))
