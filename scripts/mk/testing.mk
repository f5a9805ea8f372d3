# The tests beyond `make check`, and the programs that some tests need.

# Without ../shared these are empty, and their checks are left out. A folder that is named must exist.
SHARED = $(wildcard ../shared)
SAMPLES ?= $(SHARED:%=%/samples)
CASES ?= $(SHARED:%=%/cases)
# The cases that `make conformance` checks; empty for all of them.
VERDICTS ?=
# Samples rest on timing and double the time, so the cases go by their counts unless this is 1.
CASE_SAMPLES ?= 0
FAILING_CALLS = calloc memalign realloc free read write fsync rename

.PHONY: check-faults check-threads check-browser conformance conformance-cases \
	conformance-samples left-out coverage fuzzer

$(BUILD)/fault-tests: $(call objects,$(wildcard tests/faults/*.c) tests/support/test.c) $(LIBRARY)
	$(LINK) $(FAILING_CALLS:%=-Wl,--wrap=%) -o $@ $^ $(TEST_LIBS) $(LIBS)

check-faults: $(BUILD)/fault-tests
	$<

check-threads: all
	$(MAKE) BUILD=$(BUILD)/threads CFLAGS='-O0 -g1 -fsanitize=thread' $(BUILD)/threads/bin/profmerge
	TSAN_OPTIONS=exitcode=99 PATH="$(abspath $(BUILD))/bin:$$PATH" \
		tests/support/run-commands $(BUILD)/threads/bin tests/cli/profmerge_test.sh

check-browser: all build/examples/compiled
	tests/support/run-commands $(BUILD)/bin tests/browser/page_test.sh

$(BUILD)/bin/check-oracle: $(call objects,tests/conformance/check_oracle.c) $(LIBRARY)
	$(LINK) -o $@ $^ $(LIBS)

# Checks programs with a known verdict and real producers' files, which are not part of this repository.
conformance: conformance-cases conformance-samples left-out

conformance-cases: all
ifneq ($(CASES),)
	PROFTOOLS_SAMPLES=$(CASE_SAMPLES) tests/conformance/run-cases $(BUILD)/bin $(CASES) $(VERDICTS)
	CASES=$(abspath $(CASES)) tests/support/run-commands $(BUILD)/bin tests/conformance/cases_test.sh
endif

conformance-samples: all $(BUILD)/bin/check-oracle
ifneq ($(SAMPLES),)
	SAMPLES=$(abspath $(SAMPLES)) tests/support/run-commands $(BUILD)/bin \
		$(filter-out %/cases_test.sh,$(wildcard tests/conformance/*_test.sh))
endif

left-out:
	@$(if $(CASES),:,echo "left out: the programs with a known verdict (../shared/cases, or set CASES)")
	@$(if $(SAMPLES),:,echo "left out: real producers' files (../shared/samples, or set SAMPLES)")

coverage:
	$(MAKE) BUILD=$(BUILD)/coverage CFLAGS='-O0 -g --coverage -fprofile-update=atomic' check
	gcovr --filter src/ --print-summary --output $(BUILD)/coverage/report.txt $(BUILD)/coverage

$(BUILD)/fuzzer: $(call objects,tests/fuzz/fuzzer.c tests/fuzz/targets.c tests/support/fake_jvm.c) $(LIBRARY)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

fuzzer:
	$(MAKE) BUILD=build/fuzz CC=clang CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link' build/fuzz/fuzzer
