# Cases of deep programs, with seeded inputs and no stored outputs. For example:
#   jq -nc -L tests/support 'include "deep_models"; encoder(12) | case("float32"; range(20))'
# A model is its program, and the shape, mean and standard deviation of each input.

def tokens: 8;
def width: 32;
def heads: 4;

def activations: {shape: [tokens, width], mean: 0, deviation: 1};
def matrix($rows; $columns; $fan_in):
    {shape: [$rows, $columns], mean: 0, deviation: (1 / ($fan_in | sqrt))};
def vector($size; $mean): {shape: [$size], mean: $mean, deviation: 0.1};

def linear($name; $from; $to):
    {"w_\($name)": matrix($to; $from; $from), "b_\($name)": vector($to; 0)};
def norm($name): {"w_\($name)": vector(width; 1), "b_\($name)": vector(width; 0)};

def encoder_inputs($i):
    linear("qkv\($i)"; width; 3 * width), linear("out\($i)"; width; width), norm("first\($i)"),
    linear("up\($i)"; width; 2 * width), linear("down\($i)"; 2 * width; width), norm("second\($i)");

def encoder_block($i):
    "qkv = F.linear(x, w_qkv\($i), b_qkv\($i))",
    "qkv = qkv.view(1, \(tokens), 3, \(heads), \(width / heads)).permute(2, 0, 3, 1, 4)",
    "a = F.scaled_dot_product_attention(qkv[0], qkv[1], qkv[2])",
    "a = F.linear(a.transpose(1, 2).reshape(\(tokens), \(width)), w_out\($i), b_out\($i))",
    "x = F.layer_norm(x + a, (\(width),), w_first\($i), b_first\($i))",
    "h = F.linear(F.gelu(F.linear(x, w_up\($i), b_up\($i))), w_down\($i), b_down\($i))",
    "x = F.layer_norm(x + h, (\(width),), w_second\($i), b_second\($i))";

# A transformer encoder.
def encoder($depth):
    {inputs: ([{x: activations}, encoder_inputs(range($depth))] | add),
     program: [encoder_block(range($depth)), "return x"]};

# The statements `block`, repeated on x with the weights a and b, and then `ending`.
def repeated($depth; block; ending):
    {inputs: {x: activations, a: matrix(width; 4 * width; width),
              b: matrix(4 * width; width; 4 * width)},
     program: [(range($depth) | block), ending]};

# Park and Miller's generator, whose products a double holds exactly.
def step: . * 48271 % 2147483647;

# Uniform numbers with four decimals.
def tensor($seed):
    . as {$shape, $mean, $deviation}
    | (reduce $shape[] as $size (1; . * $size)) as $count
    | ($deviation * (12 | sqrt)) as $span
    | {shape: $shape,
       data: [foreach range($count) as $_ ($seed * $seed % 2147483647 | step | step; step)
              | (($mean + (. / 2147483647 - 0.5) * $span) * 10000 | floor) / 10000]};

# A run for each seed, with weights of its own.
def case($dtype; seeds):
    (.inputs | to_entries) as $inputs
    | {edgewise: 1,
       inputs: [$inputs[] | "\(.key): \($dtype)\(.value.shape)"],
       program: .program,
       runs: [seeds as $seed
              | {inputs: ([range($inputs | length) as $at
                           | $inputs[$at] | .value |= tensor(50000 + 1000 * $seed + $at)]
                          | from_entries)}]};
