# shellcheck shell=bash
# Cases over one fixed set of inputs, for the tests of the included compiler.

# Usage: write_program FILE 'STATEMENT; ...'. x has 3 elements and then 5, and p lies transposed.
write_program() {
    jq -n --arg program "$2" '
        def tensor($shape; $data): {$shape, $data};
        def run($n): {inputs: {x: tensor([$n]; [range(1; $n + 1)]), a: tensor([2, 2]; [1, 2, 3, 4]),
            p: tensor([2, 2]; [5, 6, 7, 8]), i: tensor([3]; [-7, 256, 3]), m: tensor([2]; [false, true])}};
        {edgewise: 1, program: $program | split("; "), runs: [run(3), run(5)],
         inputs: ["x: float32[n]", "a: float32[2, 2]", "p: float32[2, 2]", "i: int64[3]", "m: bool[2]"],
         layouts: {p: {order: [1, 0]}}}' >"$1"
}
