module chain

go 1.24
