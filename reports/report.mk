# The goals for campaign folders and their report. The Makefile includes this.
#
# make test-kills    50 campaigns, each ended by SIGKILL
# make test-report   report.html in headless Chromium; leaves screenshots in build/screenshots

.PHONY: test-kills test-report

test-kills:
	@$(PACKAGES) install build test
	@$(MAKE) -s $(JOBS) all
	@EDGEWISE=$(BUILD)/edgewise scripts/run-tests tests/slow/kills.sh

$(BUILD)/reports/html/report.o: $(addprefix reports/html/,report.css report.js filters.js)

test-report:
	@$(PACKAGES) install build test browser
	@$(MAKE) -s $(JOBS) all
	@EDGEWISE=$(BUILD)/edgewise SCREENSHOTS='$(abspath $(BUILD))/screenshots' \
	    scripts/run-tests tests/browser/test_report.sh
