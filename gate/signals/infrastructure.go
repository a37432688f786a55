package signals

func readInfrastructure(f *file) reading { return readText(f) }
