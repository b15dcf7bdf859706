# Installing, and the source archive. stages/install/ holds the command and its manual page.

.PHONY: install uninstall dist
KNOBS += $(call knobs_of,install uninstall,PREFIX DESTDIR)

NEEDS_install := photos onnx plots
install: tools ## PREFIX=... (/usr/local): install the crow-nas command
	@stages/install/install.sh install $(BUILD) '$(COMMIT)'

uninstall: ## PREFIX=...: remove it
	@stages/install/install.sh uninstall

dist: ## pack the last commit as crow-nas-VERSION.tar.gz
	git archive --prefix=crow-nas-$(VERSION)/ --output=crow-nas-$(VERSION).tar.gz HEAD
