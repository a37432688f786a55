package signals

func readAuthorization(f *file) reading { return readText(f) }
