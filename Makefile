# A front for CMake. The targets are described in docs/commands.md.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
MRUBY ?=
ONLY ?=

MAKEFLAGS += --no-print-directory
MRUBY_OPTION = $(if $(MRUBY),--mruby '$(MRUBY)')

# $(call configure,PACKAGE_GROUP)
define configure
	@scripts/install-packages $(1)
	@test -z '$(CMAKE_FLAGS)' -a -e '$(BUILD)/Makefile' || cmake -S . -B '$(BUILD)' $(CMAKE_FLAGS)
endef

# $(call build,PACKAGE_GROUP,TARGETS)
define build
	$(call configure,$(1))
	@cmake --build '$(BUILD)' --parallel $(JOBS) --target $(2)
endef

.PHONY: all demo test bench bench-scan lint format clean
.NOTPARALLEL:

all:
	$(call build,build,bc2c)

demo: all
	'$(BUILD)/bc2c' compare examples/maze.rb $(MRUBY_OPTION)

test:
	$(call build,test,bc2c unit_tests)
	@tests/run.rb --build '$(BUILD)' --jobs $(JOBS) $(MRUBY_OPTION) $(ONLY)

bench:
	$(call build,bench,bc2c)
	@bench/run.rb $(MRUBY_OPTION) $(ONLY)

bench-scan:
	$(call build,bench,bc2c scan_bench)
	@bench/scan/run.rb --build '$(BUILD)'

lint:
	$(call configure,lint)
	@BUILD='$(BUILD)' JOBS=$(JOBS) scripts/lint

format:
	@scripts/lint --format

clean:
	rm -rf '$(BUILD)'
