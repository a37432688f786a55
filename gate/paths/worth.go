package paths

import (
	"strings"

	"gitvow/gate/argv"
)

const (
	// remadeFolders hold only what a tool downloads or derives.
	remadeFolders argv.Names = "node_modules bower_components __pycache__ .venv .tox .nox .eggs *.egg-info " +
		".mypy_cache .pytest_cache .ruff_cache .hypothesis htmlcov .nyc_output .next .nuxt .svelte-kit .turbo .vite " +
		".parcel-cache .angular .astro .docusaurus .expo .pnpm-store .sass-cache .cache .gradle .dart_tool " +
		".terraform .terragrunt-cache .zig-cache .stack-work .build DerivedData CMakeFiles cmake-build-*"
	// outputFolders usually do, but people also give these names to their own work.
	outputFolders argv.Names = "build _build dist out .output target bin obj coverage vendor deps Pods venv env " +
		"tmp temp cache logs _site storybook-static test-results playwright-report"
	remadeFiles argv.Names = "*.pyc *.pyo *.o *.class *.log *.pid *.tsbuildinfo .DS_Store Thumbs.db .eslintcache " +
		".coverage coverage.out nohup.out"
	preciousFiles argv.Names = ".env .env.* .envrc *.env .dev.vars *.local *.local.json *.local.yml *.local.yaml " +
		"*.db *.db3 *.sqlite *.sqlite3 *.duckdb *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore id_rsa id_ecdsa " +
		"id_ed25519 *.tfstate *.tfstate.backup *.tfvars secrets.* credentials.* local_settings.py local.properties"
)

var homeCaches = []string{
	".cache", ".npm", ".bun/install/cache", ".yarn/berry/cache", ".local/share/pnpm/store", ".cargo/registry",
	".gradle/caches", ".m2/repository", ".nuget/packages", "go/pkg/mod", "Library/Caches", "Library/pnpm/store",
	"Library/Developer/Xcode/DerivedData", "AppData/Local/Temp", ".pnpm-store", ".yarn/cache", ".cargo/git",
	".gradle/daemon", ".gradle/wrapper", ".ivy2/cache", ".pub-cache", ".composer/cache", ".cocoapods/repos", ".ccache",
	".node-gyp", ".conda/pkgs", ".android/cache", ".terraform.d/plugin-cache", ".kube/cache", ".expo/cache",
	"Library/Developer/CoreSimulator/Caches", "Library/Developer/Xcode/iOS DeviceSupport", "AppData/Local/npm-cache",
	"AppData/Local/pip/Cache", "AppData/Local/Yarn/Cache", "AppData/Local/go-build",
	"AppData/Roaming/npm-cache", "AppData/Local/pnpm/store", "AppData/Local/uv/cache", "AppData/Local/NuGet/v3-cache",
}

// Cache reports whether a path lies in one of a home's caches.
func (l Layout) Cache(file string) bool {
	rel, ok := l.inAnyHome(file)
	return ok && withinAny(rel, homeCaches)
}

// RemadeFolder reports whether a folder's name shows that a tool can fill it again.
func RemadeFolder(name string) bool { return remadeFolders.Has(name) }

// OutputFolder reports whether a folder's name suggests that. It takes git's ignoring the folder to be sure.
func OutputFolder(name string) bool { return outputFolders.Has(name) }

// RemadeFile reports whether a file's name shows it to be a tool's output.
func RemadeFile(name string) bool { return remadeFiles.Has(name) }

// Precious reports whether a file's name is that of local settings, a database, a key or a tool's state.
func Precious(name string) bool { return preciousFiles.Has(strings.ToLower(name)) }
