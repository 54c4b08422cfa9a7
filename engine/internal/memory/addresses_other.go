//go:build !linux && !js

package memory

func freeAddresses(int64) int64 { return unlimited }
