package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// inFolder reports whether any folder of a path, in lower case, has one of some names.
func inFolder(file string, names argv.Names) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if names.Has(folder) {
			return true
		}
	}
	return false
}

// named reports whether a file's name, in lower case, is one of some names.
func named(file string, names argv.Names) bool { return names.Has(strings.ToLower(path.Base(file))) }

// isTest reports whether a file is a test, or something that only tests use.
func isTest(file string) bool {
	const folders argv.Names = "test tests spec specs __tests__ __mocks__ __fixtures__ testdata fixtures mocks " +
		"e2e cypress testing testutil testutils test-utils test_utils testhelpers *.tests *.test *-tests *_tests " +
		"androidtest integrationtest testfixtures tests_* tests-* e2e_* e2e-* *_e2e *-e2e *.e2e *.unittests " +
		"*.integrationtests *.specs test-int* test_int* test-e2e* test_e2e* test-helpers test_helpers unit-test " +
		"integration-test integration_test test_support test-support testsupport test-fixtures test_fixtures " +
		"test_data test-data testkit test-kit testlib __stubs__ benches test-vectors test_vectors __integration__ " +
		"testfiles test-files test_files test-resources test_resources unittests integrationtests"
	const names argv.Names = "*_test.go *_test.py test_* tests.py conftest.py *_spec.rb *_test.rb *_test.rs " +
		"tests.rs test.rs test.js test.ts pytest_* *_test.exs *_tests.rs *_mock.go mock_* e2e_test* *_tests.py " +
		"*.e2e.ts *.e2e-spec.ts *_mocks.go *.test-d.ts *.bench.ts testutil.* testutils.* test-utils.* " +
		"*.test-utils.ts testhelper* test-helper* *.test-helpers.ts *.fixtures.ts fakes.rs fakes.go fakes.py"
	const stems argv.Names = "*.test *.spec *.cy *.stories stories *.clienttest *.servertest *.mock *Test " +
		"*Tests"
	name := path.Base(file)
	stem := strings.TrimSuffix(name, path.Ext(name))
	return inFolder(file, folders) || named(file, names) || stems.Has(stem)
}

// isDocumentation reports whether a file is prose, a picture or an example.
func isDocumentation(file string) bool {
	const folders argv.Names = "doc docs documentation example examples sample samples"
	const names argv.Names = "*.md *.mdx *.rst *.adoc *.png *.jpg *.jpeg *.gif *.svg *.example *.sample *.dist " +
		"readme readme.txt license"
	// These are run, whatever they are called.
	const live argv.Names = ".github .gitlab .gitvow .claude .husky src app main"
	if named(file, "codeowners *.neon.dist *.xml.dist") || inFolder(file, ".gitvow") {
		return false
	}
	if named(file, names) || strings.Contains(path.Base(file), ".example.") {
		return true
	}
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if live.Has(folder) {
			return false
		}
		if folders.Has(folder) {
			return true
		}
	}
	return false
}

// isApplication reports whether a file is code that runs in production, in a language whose habits are known.
func isApplication(file string) bool {
	return slices.Contains(code.Applications, code.LanguageOf(file)) && !isTest(file)
}
