# make install, uninstall, dist and deb

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
ABI := 0
STAGE := $(BUILD)/stage
RELEASE := tileloom-$(VERSION)

ifeq ($(shell uname),Darwin)
versioned = lib$(1).$(ABI).dylib
unversioned = lib$(1).dylib
shared_flags = -dynamiclib -install_name "$(LIBDIR)/$(@F)"
else
versioned = lib$(1).so.$(ABI)
unversioned = lib$(1).so
shared_flags = -shared -Wl,-soname,$(@F)
endif
SHARED := $(BUILD)/lib/$(call versioned,tileloom)

.PHONY: stage install uninstall dist deb

$(SHARED): $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(shared_flags) -o $@ $^ $(LIBS)

# Everything that is installed, laid out below one folder. lib/ stands for LIBDIR.
stage: all $(SHARED) $(FONT_LIBRARY)
	@rm -rf $(STAGE) && mkdir -p $(addprefix $(STAGE)/,bin lib/pkgconfig include/tileloom \
		share/tileloom share/bash-completion/completions share/zsh/site-functions)
	@cp $(PROGRAMS) $(STAGE)/bin
	@cp $(LIBRARY) $(FONT_LIBRARY) $(SHARED) $(STAGE)/lib
	@cp lib/include/tileloom/*.h $(STAGE)/include/tileloom
	@cp scripts/install/tileloom.mk $(STAGE)/share/tileloom
	@for name in tileloom tileloom-font; do \
		sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' \
			-e 's|@PACKAGES@|$(PACKAGES)|' scripts/install/$$name.pc.in \
			> $(STAGE)/lib/pkgconfig/$$name.pc || exit; done
	@for page in man/*.[1-7]; do folder=$(STAGE)/share/man/man$${page##*.}; \
		mkdir -p $$folder && cp $$page $$folder || exit; done
	@for tool in $(TOOLS); do \
		$(BUILD)/bin/$$tool --completion bash > $(STAGE)/share/bash-completion/completions/$$tool && \
		$(BUILD)/bin/$$tool --completion zsh > $(STAGE)/share/zsh/site-functions/_$$tool || exit; done

# Runs $(1) for each staged $$file and its installed path $$to.
each_file = cd $(STAGE) && find * -type f | while read -r file; do \
	case $$file in lib/*) to="$(DESTDIR_PATH)$(LIBDIR)/$${file\#lib/}" ;; \
	*) to="$(DESTDIR_PATH)$(PREFIX)/$$file" ;; esac; $(1) || exit; done
DESTDIR_PATH = $(if $(DESTDIR),$(if $(filter /%,$(firstword $(DESTDIR))),,$(CURDIR)/)$(DESTDIR))
LINK_NAME = "$(DESTDIR_PATH)$(LIBDIR)/$(call unversioned,tileloom)"

install: stage
	$(if $(filter /%,$(firstword $(PREFIX))),,$(error PREFIX must be an absolute path))
	@umask 022; $(call each_file,mkdir -p "$${to%/*}" && \
		install -m $$([ -x $$file ] && echo 755 || echo 644) $$file "$$to")
	@ln -sf $(call versioned,tileloom) $(LINK_NAME)
	@echo "Installed under $(DESTDIR)$(PREFIX)"

uninstall: stage
	@$(call each_file,rm -f "$$to")
	@rm -f $(LINK_NAME)
	@rmdir "$(DESTDIR_PATH)$(PREFIX)/include/tileloom" "$(DESTDIR_PATH)$(PREFIX)/share/tileloom" \
		2> /dev/null || true

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=$(RELEASE)/ -o $(BUILD)/$(RELEASE).tar.gz HEAD

deb: all $(SHARED)
	@rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR="$(abspath $(BUILD))/deb/root"
	scripts/install/make-deb $(BUILD)/deb $(VERSION)
