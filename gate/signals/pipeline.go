package signals

func readPipeline(f *file) reading { return readText(f) }
