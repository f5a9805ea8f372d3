# Cross-building for arm and arm64, and running the result under qemu-user.

TRIPLE_arm = arm-linux-gnueabihf
TRIPLE_arm64 = aarch64-linux-gnu
ARM_ROOT = $(CURDIR)/build/$*/root
ARM_LIBRARIES = $(ARM_ROOT)/usr/lib/$(TRIPLE_$*)
ARM_MAKE = $(MAKE) BUILD=build/$* CC=$(TRIPLE_$*)-gcc AR=$(TRIPLE_$*)-ar EMULATOR=build/$*/emulate \
	CFLAGS='$(filter-out -g,$(CFLAGS))' CPPFLAGS='-isystem $(ARM_ROOT)/usr/include' \
	LDFLAGS='-L$(ARM_LIBRARIES) -Wl,-rpath-link,$(ARM_LIBRARIES):$(ARM_ROOT)/lib/$(TRIPLE_$*)'

.PHONY: check-arm arm-roots
# In a make of its own: a goal that waits for a prerequisite starts only after all the other goals.
check-arm: all build/examples/compiled
	$(MAKE) test-arm test-arm64

# One after the other, since each may call apt.
arm-roots:
	scripts/arm-root arm
	scripts/arm-root arm64

suite-arm suite-arm64: suite-%: arm-roots build/examples/compiled
	+$(ARM_MAKE) all build/$*/toy_engine
	PATH="$(CURDIR)/build/$*/path:$$PATH" TOY_ENGINE='build/$*/emulate build/$*/toy_engine' \
		build/$*/emulate build/$*/bin/proftest $(SUITE_FLAGS)

# In one process, since the emulator translates the code anew after each fork.
test-arm test-arm64: test-%: suite-% all
	+$(ARM_MAKE) UNIT_SETTINGS=CK_FORK=no check-unit
	tests/arm/same-bytes $(BUILD)/bin build/$*
