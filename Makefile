VERSION = 0.1.0

BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
# scripts/test sets this to -Werror; a packager's newer compiler should not stop the build.
WERROR ?=
# Fused multiply-add would let ARM round differently from x86. And for ARM, gcc 12 rewrites some
# loops to store at an offset from NULL, then takes that for a crash and drops the stores.
LANGUAGE = -std=gnu11 -ffp-contract=off -fno-delete-null-pointer-checks -pthread
DEFINES = -Isrc -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPROFTOOLS_VERSION='"$(VERSION)"'
LIBS = -lyaml -lyajl -lminizip -lz -lm
TEST_LIBS = -lcheck_pic -lsubunit -lrt
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

COMPILE = $(CC) $(LANGUAGE) $(DEFINES) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(LANGUAGE) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed

AGENT_FOLDER = src/family/jvm/sample/agent
ADDON_FOLDER = src/family/v8/record/addon
LIBRARY_SOURCES = $(filter-out src/cli/main.c $(AGENT_FOLDER)/% $(ADDON_FOLDER)/%, \
	$(sort $(shell find src -name '*.c')))
TEST_SOURCES = $(wildcard tests/support/*.c) $(sort $(shell find tests -name '*_test.c')) tests/fuzz/targets.c
COMMAND_TESTS = $(wildcard tests/cli/*_test.sh)
C_FILES = $(sort $(shell find src tests scripts examples -name '*.[ch]'))
SHELL_FILES = $(shell grep -rlIE '^\#(!.*sh| shellcheck shell=.*)$$' src scripts tests examples .ci)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
COMMANDS = $(patsubst src/cli/%.c,$(BUILD)/bin/%,$(wildcard src/cli/prof*.c))
LIBRARY = $(BUILD)/libproftools.a

.PHONY: all check check-unit check-commands check-suite check-sanitized lint lint-quick lint-format \
	lint-tidy lint-shell lint-man lint-script lint-imports format clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(COMMANDS)

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/obj/tests/%.o: DEFINES += -Itests

$(BUILD)/obj/src/render/page.o: src/render/page.css src/render/page.js src/render/treemap.js
$(BUILD)/obj/src/family/v8/record/recorder.o: src/family/v8/record/node src/family/v8/record/preload.cjs
$(BUILD)/obj/src/family/jvm/record/launch.o: src/family/jvm/record/init.gradle
$(BUILD)/obj/src/family/v8/script/parser.o: src/family/v8/script/tree.cjs

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/bin/%: src/cli/main.c $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(DEFINES) $(WARNINGS) $(WERROR) $(CPPFLAGS) -DCOMMAND_MAIN=$*_main -o $@ $^ $(LIBS)

$(BUILD)/unit-tests: $(call objects,$(TEST_SOURCES)) $(LIBRARY)
	$(LINK) -o $@ $^ $(TEST_LIBS) $(LIBS)

build/examples/compiled: $(wildcard examples/*.java)
	javac --release 11 -d $(@D) $^
	@touch $@

$(BUILD)/toy_engine: examples/toy_engine.c
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -o $@ $<

# The command tests come first because they take longest, and spend part of that time waiting.
check: check-commands check-unit check-faults check-suite

# SUITE_FLAGS=--bless accepts a change to the examples.
check-suite: $(COMMANDS) $(BUILD)/toy_engine build/examples/compiled
	TOY_ENGINE=$(BUILD)/toy_engine $(BUILD)/bin/proftest $(SUITE_FLAGS)
	$(BUILD)/bin/proftest --check-baselines

# CK_RUN_SUITE=tests/load/schema_test.c picks one file. EMULATOR runs a cross-built binary.
check-unit: $(BUILD)/unit-tests build/examples/compiled
	$(UNIT_SETTINGS) $(EMULATOR) $<

check-commands: $(COMMANDS) build/examples/compiled
	tests/support/run-commands $(BUILD)/bin $(COMMAND_TESTS)

# One process for the unit tests, and so one search for leaks.
check-sanitized: build/examples/compiled
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1 $(SANITIZERS)' UNIT_SETTINGS=CK_FORK=no check

lint: lint-quick lint-tidy

lint-quick: lint-format lint-shell lint-man lint-script lint-imports

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

# How far the analyser follows each function. Its own default, 225000, takes four times as long.
ANALYSER_NODES ?= 50000

lint-tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

$(BUILD)/tidy/%.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@$(CC) $(DEFINES) -Itests -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	clang-tidy --quiet $< -- $(LANGUAGE) $(DEFINES) -Itests $(WARNINGS) \
		-DCOMMAND_MAIN=profdump_main -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYSER_NODES)
	@touch $@

lint-shell:
	shellcheck -x $(SHELL_FILES)

lint-man:
	mandoc -Tlint -Wwarning man/*.[157]
	! mandoc -Tlint man/*.[157] 2>/dev/null | grep -v "referenced manual not found"
	zsh -n scripts/completions/_proftools

lint-script:
	tsc --noEmit --skipDefaultLibCheck --allowJs --checkJs --strict --target es2020 --lib es2020,dom,dom.iterable src/render/*.js
	tsc --noEmit --skipDefaultLibCheck --allowJs --checkJs --strict --target es2020 --lib es2020 --module commonjs \
		src/family/v8/record/preload.cjs src/family/v8/record/node.d.ts
	tsc --noEmit --skipDefaultLibCheck --allowJs --checkJs --strict --target es2020 --lib es2020 --module commonjs \
		src/family/v8/script/tree.cjs src/family/v8/script/tree.d.ts

lint-imports:
	scripts/check-imports

format:
	clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)

include $(wildcard scripts/mk/*.mk)
-include $(patsubst %.c,$(BUILD)/obj/%.d,$(filter %.c,$(C_FILES)))
-include $(patsubst %.c,$(BUILD)/tidy/%.d,$(filter %.c,$(C_FILES)))
