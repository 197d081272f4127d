package command

func init() {
	register("bitmap", []Command{
		{Name: "bitcount", Arity: -2, Flags: ReadOnly, Keys: oneKey, Native: "Bitmap.Count", run: bitcount},
		{Name: "bitfield", Arity: -2, Flags: Write | DenyOOM, Keys: oneKey, Native: "Bitmap.Fields", run: bitfield},
		{Name: "bitfield_ro", Arity: -2, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Bitmap.Fields", run: bitfield},
		{Name: "bitop", Arity: -4, Flags: Write | DenyOOM, Keys: Keys{First: 2, Last: -1, Step: 1}, Native: "Bitmap.Store", run: bitop},
		{Name: "bitpos", Arity: -3, Flags: ReadOnly, Keys: oneKey, Native: "Bitmap.Pos", run: bitpos},
		{Name: "getbit", Arity: 3, Flags: ReadOnly | Fast, Keys: oneKey, Native: "Bitmap.GetBit", run: getbit},
		{Name: "setbit", Arity: 4, Flags: Write | DenyOOM, Keys: oneKey, Native: "Bitmap.SetBit", run: setbit},
	})
}
