package signals

func readSettings(f *file) reading { return readText(f) }
