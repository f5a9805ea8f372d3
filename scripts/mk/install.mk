# Installing and packaging.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/proftools
BASH_COMPLETIONS ?= $(PREFIX)/share/bash-completion/completions
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions

COMMAND_NAMES = $(notdir $(COMMANDS))
MAN_PAGES = $(wildcard man/*.[157])
man_path = $(MANDIR)/man$(subst .,,$(suffix $(1)))/$(notdir $(1))
DIST_FILES = Makefile README.md LICENSE proftest.yaml .ci .clang-format .clang-tidy \
	baselines docs examples man scripts src tests

.PHONY: install uninstall dist deb check-install check-builds

install: all
	install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(COMMANDS)
	$(foreach page,$(MAN_PAGES),install -D -m 644 $(page) "$(DESTDIR)$(call man_path,$(page))" &&) true
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)" README.md LICENSE
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)/docs" docs/*
	for name in $(COMMAND_NAMES); do \
		install -D -m 644 scripts/completions/proftools.bash "$(DESTDIR)$(BASH_COMPLETIONS)/$$name" || exit; \
	done
	install -D -m 644 scripts/completions/_proftools "$(DESTDIR)$(ZSH_COMPLETIONS)/_proftools"

uninstall:
	rm -f $(foreach name,$(COMMAND_NAMES),"$(DESTDIR)$(BINDIR)/$(name)" "$(DESTDIR)$(BASH_COMPLETIONS)/$(name)") \
		$(foreach page,$(MAN_PAGES),"$(DESTDIR)$(call man_path,$(page))") \
		$(foreach file,README.md LICENSE $(wildcard docs/*),"$(DESTDIR)$(DOCDIR)/$(file)") \
		"$(DESTDIR)$(ZSH_COMPLETIONS)/_proftools"
	rmdir "$(DESTDIR)$(DOCDIR)/docs" "$(DESTDIR)$(DOCDIR)" 2>/dev/null || true

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/proftools-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--transform 's,^,proftools-$(VERSION)/,' $(DIST_FILES)
	@echo $(BUILD)/proftools-$(VERSION).tar.gz

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/debian/proftools PREFIX=/usr \
		ZSH_COMPLETIONS=/usr/share/zsh/vendor-completions
	scripts/debian/package $(BUILD)/deb $(VERSION) $(BUILD)

check-install: check-builds check-npm

check-builds: all
	tests/support/run-commands $(BUILD)/bin tests/install/install_test.sh
