package recipes_test

// must and check keep the recipes short. A real program handles its errors.

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
