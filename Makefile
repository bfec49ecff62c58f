# A front for CMake. The targets are described in docs/commands.md.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
MRUBY ?=
ONLY ?=

MAKEFLAGS += --no-print-directory
MRUBY_OPTION = $(if $(MRUBY),--mruby '$(MRUBY)')

# $(call build,PACKAGE_GROUP,TARGETS)
define build
	@scripts/install-packages $(1)
	@test -z '$(CMAKE_FLAGS)' -a -e '$(BUILD)/Makefile' || cmake -S . -B '$(BUILD)' $(CMAKE_FLAGS)
	@cmake --build '$(BUILD)' --parallel $(JOBS) --target $(2)
endef

.PHONY: all demo test bench lint format clean
.NOTPARALLEL:

all:
	$(call build,build,bc2c)

demo: all
	'$(BUILD)/bc2c' compare $(MRUBY_OPTION) examples/maze.rb

test:
	$(call build,test,bc2c unit_tests)
	@tests/run.rb --build '$(BUILD)' --jobs $(JOBS) $(MRUBY_OPTION) $(ONLY)

bench:
	$(call build,bench,bc2c)
	@bench/run.rb $(MRUBY_OPTION) $(ONLY)

lint:
	@scripts/install-packages lint
	@JOBS=$(JOBS) scripts/lint

format:
	@scripts/lint --format

clean:
	rm -rf '$(BUILD)'
