package result

import "golang.org/x/sys/unix"

func systemCPUName() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string") // the caller has a fallback
	return name
}
