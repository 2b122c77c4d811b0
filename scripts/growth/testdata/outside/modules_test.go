package outside

// These packages have fuzz targets of their own. The imports keep them in go.mod.
import (
	_ "github.com/BurntSushi/toml"
	_ "github.com/Masterminds/semver/v3"
	_ "github.com/pelletier/go-toml/v2"
)
