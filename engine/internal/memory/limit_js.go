package memory

// tabMemory is what every browser lets a WebAssembly module grow to.
const tabMemory = 2 << 30

func systemLimit() int64 { return unlimited }

func freeAddresses(mapped int64) int64 { return tabMemory - reserve - mapped }
