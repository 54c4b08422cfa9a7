package csharp

func arrayMembers() []member {
	length := func(in *Instance, a []value) value {
		return ofInt(a[0].object().length(in.position(a[1], a[0].typ().rank-1, "dimension")))
	}
	return []member{
		{"int Length", countItems},
		{"int Rank", func(_ *Instance, a []value) value { return ofInt(a[0].typ().rank) }},
		{"int GetLength(int)", length},
		{"int GetLowerBound(int)", nothing},
		{"int GetUpperBound(int)", func(in *Instance, a []value) value { return value{n: length(in, a).n - 1} }},
		{"object GetValue(int)", func(in *Instance, a []value) value { return listItem(in, a).boxed(a[0].typ().element) }},
		{"void SetValue(object, int)", func(in *Instance, a []value) value { return in.store(a[1:2], a[0], a[2]) }},
		{"void CopyTo(Array, int)", copyTo},
		{"object Clone()", cloneObject},
		{"static int IndexOf(Array, object)", indexOf},
		{"static int LastIndexOf(Array, object)", lastIndexOf},
		{"static int BinarySearch(Array, object)", searchItems},
		{"static void Sort(Array, [StringComparer])", sortItems},
		{"static void Reverse(Array, [int], [int])", reverseItems},
		{"static void Clear(Array, int, int)", func(in *Instance, a []value) value {
			in.spend(len(in.items(a[0])) / 4)
			clear(in.section(in.items(a[0]), a[1], a[2]))
			return value{}
		}},
		{"static void Copy(Array, Array, int)", func(in *Instance, a []value) value {
			return in.store(in.section(in.collect(a[0]), value{}, a[2]), a[1], value{})
		}},
		{"static void Copy(Array, int, Array, int, int)", func(in *Instance, a []value) value {
			return in.store(in.section(in.collect(a[0]), a[1], a[4]), a[2], a[3])
		}},
		{"static void Resize(ref Array, int)", func(in *Instance, a []value) value {
			in.allocate(objectSize + in.count(a[1], "newSize")*valueSize)
			resized := &object{t: in.class.sites[in.site].callee.params[0].t, items: make([]value, a[1].n)}
			if resized.t == tArray {
				resized.t = in.class.types.arrayOf(tObject, 1)
			}
			if !a[0].null() {
				copy(resized.items, in.items(a[0]))
			}
			a[0] = value{ref: resized}
			return value{}
		}},
	}
}
