package csharp

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
)

// A HashAlgorithm's data is the function that starts a hash of its kind.
type startHash = func() hash.Hash

func hashTypes() []*typ {
	const inCryptography = "System.Security.Cryptography."
	base := &typ{full: inCryptography + "HashAlgorithm", members: hashMembers, cost: heavyCost}
	types := []*typ{base}
	add := func(name string, start startHash, implementations ...string) {
		create := func(*Instance, []value) value { return ofData(start) }
		keyed := func(in *Instance, a []value) value {
			key := in.allBytes(a[0], "key")
			return ofData(func() hash.Hash { return hmac.New(start, key) })
		}
		derive := func(name string, from *typ, only member) *typ {
			types = append(types, &typ{full: inCryptography + name, base: from, cost: heavyCost, members: func() []member { return []member{only} }})
			return types[len(types)-1]
		}
		abstract := derive(name, base, member{"static " + name + " Create()", create})
		for _, suffix := range implementations {
			derive(name+suffix, abstract, member{"new()", create})
		}
		derive("HMAC"+name, base, member{"new(byte[])", keyed})
	}
	add("MD5", md5.New, "CryptoServiceProvider")
	add("SHA1", sha1.New, "CryptoServiceProvider", "Managed")
	add("SHA256", sha256.New, "CryptoServiceProvider", "Managed")
	add("SHA512", sha512.New, "CryptoServiceProvider", "Managed")
	return types
}

func (in *Instance) allBytes(array value, param string) []byte {
	return in.bytes(in.notNull(array, param), value{}, value{ref: omitted{}})
}

func hashMembers() []member {
	compute := func(in *Instance, algorithm value, data []byte) value {
		in.spend(len(data) / bytesPerStep)
		h := algorithm.Data().(startHash)()
		h.Write(data)
		return in.ofBytes(h.Sum(nil))
	}
	return []member{
		{"byte[] ComputeHash(byte[])", func(in *Instance, a []value) value { return compute(in, a[0], in.allBytes(a[1], "buffer")) }},
		{"byte[] ComputeHash(Stream)", func(in *Instance, a []value) value {
			s := in.streamOf(a[1])
			return compute(in, a[0], s.read(len(s.content)))
		}},
		{"void Clear()", nothing}, {"void Dispose()", nothing},
	}
}
