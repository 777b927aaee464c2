#!/bin/bash
# Each planted fault spoils a program that meets its condition, and spares one that nearly does.
source tests/e2e/common.sh
source tests/e2e/programs.sh

# The fault, its verdict, the layer that is blamed, the program that it spoils, the one it spares.
conditions() {
    cat <<'TABLE'
mask-as-index|error|unoptimized|return a[m]|a[m] = 0; return a
bool-bit-packed|wrong-value|unoptimized|return m|return a > 2
empty-write-crash|crash|unoptimized|a[2:] = 0; return a|return a[2:]
empty-write-last-index|wrong-value|unoptimized|x[3:] = 0; return x|x[2:] = 0; return x
mask-drops-other-index|wrong-value|unoptimized|return a[m, 1]|return a[:, 1][m]
mask-aligns-trailing|wrong-value|unoptimized|a[m] = 0; return a|a[:, m] = 0; return a
masked-scatter-no-broadcast|wrong-value|unoptimized|return a.masked_scatter(m[None], x)|return a.masked_scatter(m, x)
cumsum-stays-narrow|wrong-value|unoptimized|return (i + 120).to(torch.int8).cumsum(0)|return i.cumsum(0)
view-write-lost|wrong-value|unoptimized|v = a[1:]; v[0] = 0; return a|a[1:, 0] = 0; return a
strided-input-as-dense|wrong-value|unoptimized|return p + 1|return a.t() + 1
reshape-zero-copies|wrong-shape|unoptimized|return a[:, :0].reshape(0, 3)|return a[:0].reshape(0, 3)
broadcast-zero-one|wrong-shape|unoptimized|return a[:0] + a[:1]|return a[:0] + a[:0]
dynamic-end-unclamped|wrong-shape|unoptimized|return x[:4]|return a[:4]
inverted-range-refused|error|unoptimized|return a[2:1]|return a[1:1]
dynamic-dim-frozen|wrong-value|unoptimized|x[:3] = 9; return x|x[:2] = 9; return x
empty-reduce-negative-axis|wrong-shape|unoptimized|return a[:, :0].sum(-1)|return a[:, :0].sum(1)
full-slice-loses-step|wrong-shape|simplify|return a[::2]|return a[1::2]
nested-slice-one-clamp|wrong-shape|simplify|return x[:-1][:4]|return a[:-1][:4]
cast-pair-cancelled|wrong-value|simplify|return (a / 2).long().float()|return (a / 2).long() + 0.0
copy-elided-before-write|wrong-value|simplify|t = a.clone(); a += 1; return t|a += 1; return a.clone()
pad-loses-guard|wrong-value|fuse|return F.pad(a.sum(0), (1, 0))|return F.pad(a[0], (1, 0))
write-fused-with-flip|wrong-value|fuse|x += x.flip(0); return x|return x + x.flip(0)
scatter-range-folded|wrong-value|fuse|return a[0].expand(2, 2).slice_scatter(a[1:], 0, 1)|return a.slice_scatter(a[:1], 0, 1)
scatter-reuses-input|wrong-value|memory|t = a.slice_scatter(p[:1], 0, 1); a.zero_(); return t|return a.slice_scatter(p[:1], 0, 1)
update-overlaps-source|wrong-value|memory|return x.slice_scatter(x[:-1], 0, 1)|return x.slice_scatter(x[1:], 0, 0, -1)
live-buffer-reused|wrong-value|memory|return a[0] > 1, (a > 0).all(0).sum()|return a[0] > 1, (a > 0).all(0)
empty-reduce-uninitialised|wrong-value|unoptimized|return x[3:].sum()|return x[2:].sum()
address-unclamped|crash|unoptimized|return x[-4:2]|return x[-3:2]
floor-divide-truncates|wrong-value|unoptimized|return i // 2|return i.float() // 2
max-drops-nan|wrong-value|unoptimized|return (i.float()).sqrt().amax()|return (i.float()).sqrt().flip(0).amax()
tail-lanes-divide|crash|block|return 9 % i|return i % 9
bool-store-low-byte|wrong-value|unoptimized|return i.bool()|return i != 0
scatter-add-no-tail-guard|wrong-value|unoptimized|return x.scatter_add(0, i % 3, x)|return x.scatter(0, i[:1] % 3, x)
zero-size-launch|crash|unoptimized|return x[3:] + 1|return x[2:] + 1
TABLE
}

test_every_fault_has_its_row() {
    ew 0 faults --json
    diff <(jq -r '.[].name' out) <(conditions | cut -d'|' -f1)
}

test_each_fault_is_as_narrow_as_its_condition() {
    local fault verdict layer spoilt spared backend
    "$edgewise" faults --json >listed 2>/dev/null
    while IFS='|' read -r fault verdict layer spoilt spared; do
        backend=$(jq -r --arg name "$fault" '.[] | select(.name == $name).backend' listed)
        write_program a-spoilt.json "$spoilt"
        write_program b-spared.json "$spared"
        ew 0 gate a-spoilt.json -b "$backend"
        ew 1 replay a-spoilt.json b-spared.json -b "$backend" --inject "$fault" --json
        json ".results | map(.verdict) == [\"$verdict\", \"pass\"] and .[0].layer == \"$layer\""
        if [[ $layer != unoptimized ]]; then
            ew 0 gate a-spoilt.json -b "$backend:disable=$layer" --inject "$fault"
        fi
    done < <(conditions)
}

run_tests
