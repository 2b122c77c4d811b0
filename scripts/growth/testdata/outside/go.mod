module example.com/outside

go 1.25

require (
	github.com/BurntSushi/toml v1.5.0
	github.com/Masterminds/semver/v3 v3.4.0
	github.com/pelletier/go-toml/v2 v2.2.4
	golang.org/x/net v0.44.0
)
