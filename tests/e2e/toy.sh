# shellcheck shell=bash
# For tests on toy_compiler.c, whose bugs the variable BUGS chooses.
source tests/e2e/common.sh

toy_folder=$(mktemp -d)
cc -O1 -shared -fPIC -D_GNU_SOURCE -I "$root" -o "$toy_folder/toy.so" "$root/tests/e2e/toy_compiler.c" -lm
narrow=(--ops "neg,abs" --dtypes "float32,int32" --seed 1 -j 1)

# Usage: toy CODE ARGUMENT...
toy() {
    [[ -e toy.so ]] || cp "$toy_folder/toy.so" .
    ew "$@" -b ./toy.so --json
}

# Usage: toy_fuzz CODE FLAG...
toy_fuzz() {
    toy "$1" fuzz "${narrow[@]}" "${@:2}"
}

# Usage: toy_case NAME OPERATOR [DTYPE [DATA]]
toy_case() {
    mkdir -p cases
    jq -n --arg op "$2" --arg dtype "${3:-float32}" --argjson data "${4:-[1, -2, 3]}" '{edgewise: 1,
        inputs: ["x: \($dtype)[3]"], program: ["return torch.\($op)(x)"],
        runs: [{inputs: {x: {shape: [3], data: $data}}}]}' >"cases/$1.json"
}

# Usage: titles TITLE...; those of the findings in `out`, in any order.
titles() {
    json "(.findings | map(.title) | sort) == $(jq -n '$ARGS.positional | sort' --args "$@")"
}

run_toy_tests() {
    local status=0
    run_tests || status=$?
    rm -r "$toy_folder"
    return $status
}
