# The addon that a recorded node loads: a shared object, which the commands carry inside them.

ADDON = $(BUILD)/node-addon.so
ADDON_SOURCES = $(wildcard $(ADDON_FOLDER)/*.c)

# With -z now, a node that lacks a function refuses the addon, and does not crash in it later.
$(ADDON): $(ADDON_SOURCES) $(wildcard $(ADDON_FOLDER)/*.h) Makefile scripts/mk/addon.mk
	@mkdir -p $(@D)
	$(filter-out $(INSTRUMENTATION) -static%,$(COMPILE) $(LDFLAGS)) -shared -fPIC -s \
		-fvisibility=hidden -Wl,-z,now,-z,nodelete,--as-needed -o $@ $(ADDON_SOURCES)

$(BUILD)/obj/src/family/v8/record/recorder.o: $(ADDON)
$(BUILD)/obj/src/family/v8/record/recorder.o $(BUILD)/tidy/src/family/v8/record/recorder.ok: \
	private DEFINES += -DNODE_ADDON='"$(ADDON)"'
