//go:build !darwin

package result

import "os"

// systemCPUName is empty except on Windows.
func systemCPUName() string { return os.Getenv("PROCESSOR_IDENTIFIER") }
