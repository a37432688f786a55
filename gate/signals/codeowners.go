package signals

func readCodeOwners(f *file) reading { return readText(f) }
