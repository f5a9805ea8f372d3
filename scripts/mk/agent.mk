# The agent that samples a JVM: a shared object, which the commands carry inside them.

AGENT = $(BUILD)/jvm-agent.so
AGENT_SOURCES = $(wildcard $(AGENT_FOLDER)/*.c)

# The headers are the same for every architecture, so a cross build takes the host's.
JDK_HOMES = $(JAVA_HOME) $(patsubst %/bin/javac,%,$(realpath $(shell command -v javac))) \
	/usr/lib/jvm/default-java /usr/lib/jvm/*
JDK_INCLUDE ?= $(patsubst %/jvmti.h,%,$(firstword $(wildcard $(JDK_HOMES:%=%/include/jvmti.h))))
JDK_FLAGS = $(if $(JDK_INCLUDE),-isystem $(JDK_INCLUDE) -isystem $(JDK_INCLUDE)/linux, \
	$(error jvmti.h is missing; install a JDK (scripts/need build), or set JDK_INCLUDE))

# A JVM has no runtime for sanitizers or coverage.
INSTRUMENTATION = -fsanitize% -fno-sanitize% --coverage -fprofile%

$(AGENT): $(AGENT_SOURCES) $(wildcard $(AGENT_FOLDER)/*.h) src/family/jvm/sample/format.h \
		Makefile scripts/mk/agent.mk
	@mkdir -p $(@D)
	$(filter-out $(INSTRUMENTATION),$(COMPILE) $(LDFLAGS)) $(JDK_FLAGS) -shared -fPIC -s \
		-fvisibility=hidden -Wl,-z,now,--as-needed -o $@ $(AGENT_SOURCES) -ldl -lrt -lm

$(BUILD)/obj/src/family/jvm/sample/run.o: $(AGENT)
$(BUILD)/obj/src/family/jvm/sample/run.o $(BUILD)/tidy/src/family/jvm/sample/run.ok: \
	private DEFINES += -DJVM_AGENT='"$(AGENT)"'
$(BUILD)/tidy/$(AGENT_FOLDER)/%.ok: DEFINES += $(JDK_FLAGS)
