# The npm package: the five commands as one static program for each architecture.

NPM_PACKAGE = $(BUILD)/proftools-$(VERSION).tgz
NPM_MACHINE = $(shell uname -m)
# An x64 machine builds for arm64 too. NPM_CROSS= leaves that out.
NPM_CROSS ?= $(if $(filter x86_64,$(NPM_MACHINE)),arm64)

.PHONY: npm npm-arm64 check-npm

# glibc is linked in too, so the program runs on an older one, and on musl. It must then use nothing
# that glibc loads at run time, such as iconv() or getpwnam().
$(BUILD)/static/proftools: $(call objects,scripts/npm/main.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -static-pie -s -o $@ $^ $(LIBS:-lyajl=-lyajl_s)

# check-arm writes the same objects in a make of its own, so it goes first if both are asked for.
npm-arm64: npm-%: $(BUILD)/static/proftools | $(filter check-arm,$(MAKECMDGOALS))
	scripts/arm-root $*
	+$(ARM_MAKE) build/$*/static/proftools

npm: $(BUILD)/static/proftools $(NPM_CROSS:%=npm-%)
	scripts/npm/package $(NPM_PACKAGE) $(VERSION) $(NPM_MACHINE)=$< \
		$(NPM_CROSS:%=aarch64=build/%/static/proftools)
	@echo $(NPM_PACKAGE)

check-npm: npm all build/examples/compiled
	PACKAGE=$(abspath $(NPM_PACKAGE)) tests/support/run-commands $(BUILD)/bin tests/install/npm_test.sh
