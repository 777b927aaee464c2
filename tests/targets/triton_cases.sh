# shellcheck shell=bash
# Cases that between them need every helper and every kind of line of the Triton dialect.

# Usage: write_triton_cases; leaves them in cases/.
write_triton_cases() {
    mkdir cases
    write_case cases/shared-words.json '[0, 1, 1, 4, 1, 2, 4]' \
        'a = torch.zeros(5, dtype=torch.int8).index_put((x,), x.to(torch.int8) - 100, True)' \
        'b = torch.zeros(5, dtype=torch.bool).index_put((x,), x > 1, True)' \
        'c = torch.ones(5, dtype=torch.float16).scatter_add(0, x, x.half() * -0.25)' \
        'return a, b, c, torch.ones(5).scatter_add(0, x, x.float())'
    write_case cases/helpers.json '[-7, 3, 0, 5, -1]' 'f = x.float() * 0.75' 'd = x.abs() + 1' \
        'ints = x // d + x % -d + x ** d + torch.div(x, d, rounding_mode="trunc")' \
        'floats = f // 2 + f % -2 + f.round() + f.trunc() + f.clamp(-1, 1) + f.abs().sqrt()' \
        'return ints, floats, f.double().tanh() / 3, (f * 37.25).to(torch.bfloat16), 1 / (f * -0.0 + 2)'
    write_case cases/rounds.json "$(jq -n '[range(70) | . % 4]')" \
        'return F.pad(x.repeat_interleave(x)[3:], (2, 1)), x.cumsum(0).argmax()'
}
