#!/bin/bash
# The second oracle raises no false alarm on the outside compilers.
source tests/targets/common.sh
source tests/support/deep_models.sh

test_an_encoder_passes_for_20_seeds() {
    write_model encoder.json 'encoder(12) | case("float32"; range(20))'
    ew 0 gate encoder.json -b torch-eager -b inductor -b onnxruntime --json
    json '[.results[].oracle] == ["stochastic", "stochastic", "stochastic"]'
}

test_an_error_of_one_percent_in_what_eager_recorded_is_wrong() {
    write_model encoder.json 'encoder(12) | case("float32"; 0)'
    ew 0 record encoder.json -b torch-eager
    store_changed encoder.json 'map(. * 1.01)'
    verdict_is changed.json onnxruntime wrong-value 'by stochastic arithmetic'
}

test_other_deep_programs_pass() {
    local block number=0
    for block in '"x = x + (x @ a).relu() @ b"' '"x = (x @ a).tanh() @ b * 1.5"' \
        '"x = x + (x @ a).softmax(1) @ b * 8"' '"x = x + F.silu(x @ a) @ b * 0.5"'; do
        write_model "$((++number)).json" "repeated(12; $block; \"return x\") | case(\"float32\"; 0, 1)"
    done
    ew 0 gate ./*.json -b torch-eager -b onnxruntime --json
    json 'all(.results[]; .oracle == "stochastic")'
}

run_tests
