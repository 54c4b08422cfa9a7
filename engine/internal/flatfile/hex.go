package flatfile

// DecodeHex reads the codes of an annotation whose type is hex, as a layout does.
func DecodeHex(codes string) (text string, ok bool) { return decodeHex(codes) }
