# Installing and packaging: docs/install.md. The Makefile includes this.

.PHONY: manuals install uninstall dist wheel test-install test-pip

PREFIX ?= /usr/local
# The engines fuzz the included compiler, which needs libtcc.
WITH_ENGINES ?= $(WITH_TCC)
VERSION = $(shell sed -n 's/.*define EDGEWISE_VERSION "\(.*\)"/\1/p' harness/support/version.h)
MANUALS := $(addprefix $(BUILD)/manuals/edgewise.,1 bash zsh fish)
STORED_CASES := $(filter-out corpus/case/,$(wildcard corpus/*/))

$(BUILD)/fill-template: $(MANUAL_SOURCES:%.c=$(BUILD)/%.o) $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/manuals/%: harness/cli/manuals/%.in $(BUILD)/fill-template
	@mkdir -p $(@D)
	@$(BUILD)/fill-template $< >$@

manuals: $(MANUALS)
	@:

# Through the environment, a path may hold any character.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

# make runs a recipe that calls make even under -n, -q and -t.
ONLY_ASKED = $(foreach flag,n q t,$(findstring $(flag),$(firstword -$(MAKEFLAGS))))

# Everything is gathered first, so that a failure leaves the last installation as it was.
install: $(BUILD)/edgewise $(MANUALS)
	@$(if $(strip $(ONLY_ASKED)),exit;) \
	set -e; tree=$$(mktemp -d); trap 'rm -rf "$$tree"' EXIT; \
	share=$$tree/share; \
	install -D $< "$$tree/bin/edgewise"; \
	install -D -m 644 -t "$$tree/include" backends/plugin/edgewise_plugin.h; \
	install -D -m 644 -t "$$share/man/man1" $(BUILD)/manuals/edgewise.1; \
	install -D -m 644 $(BUILD)/manuals/edgewise.bash "$$share/bash-completion/completions/edgewise"; \
	install -D -m 644 $(BUILD)/manuals/edgewise.zsh "$$share/zsh/site-functions/_edgewise"; \
	install -D -m 644 -t "$$share/fish/vendor_completions.d" $(BUILD)/manuals/edgewise.fish; \
	mkdir -p "$$share/edgewise/corpus" "$$share/doc/edgewise"; \
	cp -RL $(STORED_CASES) "$$share/edgewise/corpus"; \
	tar -c --exclude=__pycache__ README.md CHANGELOG.md LICENSE docs | tar -x -C "$$share/doc/edgewise"; \
	$(if $(filter yes,$(WITH_ENGINES)),$(MAKE) -s install-engines DESTDIR="$$tree" PREFIX=;) \
	scripts/install-tree "$$tree"

uninstall:
	@scripts/install-tree

dist:
	@scripts/write-tarball $(BUILD)/edgewise-$(VERSION).tar.gz

wheel:
	@EDGEWISE_DISTRIBUTE=yes python3 -m pip wheel --no-deps --wheel-dir $(BUILD) .

test-install:
	@$(PACKAGES) install build test engines python manuals
	@$(MAKE) -s $(JOBS) all manuals
	@EDGEWISE=$(BUILD)/edgewise TEST_TIMEOUT=3600 scripts/run-tests $(wildcard tests/install/test_*.sh)

test-pip:
	@$(PACKAGES) install make needed test python
	@TEST_TIMEOUT=3600 scripts/run-tests tests/pip/test_pip.sh
