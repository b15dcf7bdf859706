# The winner's final training, and the files that the run hands over.

RESULTS :=
include $(CROW_ROUND)/jobs.mk

DETAILS := trainings.csv $(if $(CROW_FRONT),front.csv) \
           $(if $(CROW_MODEL),predictions.csv model.safetensors)
DRAWINGS := $(if $(CROW_SEARCHES),report.html) \
            $(if $(and $(CROW_FRONT),$(shell command -v gnuplot)),front.svg)

.PHONY: results
results: | summary.json $(DETAILS) $(if $(CROW_ONNX),model.onnx) $(DRAWINGS)

$(CROW_ROUND)/jobs.mk:
	exec "$$CROW_BIN"/enlist final

$(filter-out trainings.csv,$(DETAILS)): | trainings.csv
summary.json: | $(DETAILS)
summary.json $(DETAILS): | $(RESULTS)
	exec "$$CROW_BIN"/summarize $@ -o $@

model.onnx: | model.safetensors
	exec "$$CROW_BIN"/export $| -o $@

report.html: | summary.json $(if $(CROW_ONNX),model.onnx)
	exec "$$CROW_BIN"/report . -o $@

front.svg: | summary.json
	exec "$$CROW_BIN"/figure front . -o $@
