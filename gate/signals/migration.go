package signals

func readMigration(f *file) reading { return readText(f) }
