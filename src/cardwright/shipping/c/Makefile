# `make` builds the library, and `make check` replays the recorded games through it.
# WABT is where wabt is installed: it has bin/wasm2c, include/ and share/wabt/wasm2c/.
WABT ?= $(abspath $(dir $(shell command -v wasm2c))..)
CFLAGS ?= -O2
LIBRARY ?= libcardwright.so

RUNTIME := $(WABT)/share/wabt/wasm2c
SOURCES := $(wildcard $(addprefix $(RUNTIME)/wasm-rt-,impl.c mem-impl.c exceptions-impl.c))
OBJECTS := build/game.o build/cardwright.o $(SOURCES:$(RUNTIME)/%.c=build/%.o)

# Bounds and depth are checked in code, since an engine has signal handlers of its own.
ifeq ($(wildcard $(RUNTIME)/wasm-rt-mem-impl.c),)
CHECKS := -DWASM_RT_MEMCHECK_SIGNAL_HANDLER=0
else
CHECKS := -DWASM_RT_USE_MMAP=0 -DWASM_RT_MEMCHECK_BOUNDS_CHECK=1
endif
COMPILE = $(CC) $(CFLAGS) $(CHECKS) -DWASM_RT_MAX_CALL_STACK_DEPTH=5000 -fPIC -fvisibility=hidden \
	-Ibuild -I$(WABT)/include -I$(RUNTIME) -c $< -o $@

.PHONY: all check
all: build/$(LIBRARY)

check: build/check
	build/check ../checks/*.txt

build/$(LIBRARY): $(OBJECTS)
	$(CC) $(CFLAGS) -shared $^ -lm -o $@

build/check: build/check.o $(OBJECTS)
	$(CC) $(CFLAGS) $^ -lm -o $@

build/game.c: ../game.wasm
	@test -n "$(SOURCES)" || { echo "wabt was not found: install it, or set WABT" >&2; exit 1; }
	mkdir -p build
	$(WABT)/bin/wasm2c $< --module-name game -o $@

build/game.o: build/game.c
	$(COMPILE)

build/%.o: %.c build/game.c cardwright.h crc32.h facts.h
	$(COMPILE)

build/%.o: $(RUNTIME)/%.c build/game.c
	$(COMPILE)
