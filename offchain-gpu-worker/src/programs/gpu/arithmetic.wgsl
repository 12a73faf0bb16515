// Arithmetic modulo a prime of 30 to 50 bits, on four residues at a time.
//
// WGSL has no wide multiplication, so every product is built from halves. The 14 spare bits let
// most sums go unreduced. `tables.rs` writes the tables.

alias Four = vec4<u64>;

// For each prime: pairs, most of them a residue and the same scaled by 2^64 over the prime.
@group(0) @binding(0) var<storage, read> tables: array<vec2<u64>>;

const FORWARD = 0u;
const BACKWARD = DEGREE;
const MODULUS = 2u * DEGREE;
const BITS = MODULUS + 1u;
const ONE = MODULUS + 2u;
const OVER_DEGREE = MODULUS + 3u;
// Each prime of the set, and then its inverse.
const OTHERS = MODULUS + 16u;
const OVER_OTHERS = MODULUS + 32u;
const TABLE = MODULUS + 48u;

struct Prime {
    value: Four,
    number: u32,
}

struct Factor {
    value: Four,
    scaled: Four,
}

fn numbered(number: u32) -> Prime {
    return Prime(Four(tables[number * TABLE + MODULUS].x), number);
}

fn special() -> Prime {
    return numbered(0u);
}

fn chain(row: u32) -> Prime {
    return numbered(row + 1u);
}

// Bits in the prime, and so in each of its packed residues.
fn width(q: Prime) -> u32 {
    return u32(tables[q.number * TABLE + BITS].x);
}

fn factors(q: Prime, at: vec4<u32>) -> Factor {
    let table = q.number * TABLE;
    let a = tables[table + at.x];
    let b = tables[table + at.y];
    let c = tables[table + at.z];
    let d = tables[table + at.w];
    return Factor(Four(a.x, b.x, c.x, d.x), Four(a.y, b.y, c.y, d.y));
}

fn factor(q: Prime, at: u32) -> Factor {
    let pair = tables[q.number * TABLE + at];
    return Factor(Four(pair.x), Four(pair.y));
}

fn up(x: Four, bits: u32) -> Four {
    return x << vec4(bits);
}

fn down(x: Four, bits: u32) -> Four {
    return x >> vec4(bits);
}

// Through 32-bit values, which tells the compiler that one instruction can multiply them.
fn low_bits(x: Four, mask: u32) -> Four {
    return Four(vec4<u32>(x) & vec4(mask));
}

// The upper word of `a * b`, or up to 2 less.
fn upper(a: Four, b: Four) -> Four {
    let a1 = down(a, 32u);
    let b1 = down(b, 32u);
    return a1 * b1 + down(a1 * low_bits(b, ~0u), 32u) + down(low_bits(a, ~0u) * b1, 32u);
}

// Shoup's product, of any word. It is below 4q.
fn times(q: Prime, x: Four, f: Factor) -> Four {
    return x * f.value - upper(x, f.scaled) * q.value;
}

// Barrett's product, of two residues. It is below 5q.
fn product(q: Prime, a: Four, b: Four) -> Four {
    let a0 = low_bits(a, 0x1ffffffu);
    let b0 = low_bits(b, 0x1ffffffu);
    let a1 = low_bits(down(a, 25u), ~0u);
    let b1 = low_bits(down(b, 25u), ~0u);
    let low = a0 * b0;
    let middle = a0 * b1 + a1 * b0;
    let high = a1 * b1;
    let bits = width(q);
    let top = up(high, 51u - bits) + down(middle + down(low, 25u), bits - 26u);
    return low + up(middle, 25u) + up(high, 50u) - upper(top, factor(q, MODULUS).scaled) * q.value;
}

// The residue of a value below 8q. A difference that wraps is the larger.
fn tidy(q: Prime, x: Four) -> Four {
    let below_four = min(x, x - up(q.value, 2u));
    let below_two = min(below_four, below_four - up(q.value, 1u));
    return min(below_two, below_two - q.value);
}

// The residue of any word.
fn reduce(q: Prime, x: Four) -> Four {
    return tidy(q, times(q, x, factor(q, ONE)));
}

// Reads a residue modulo `source` as a centred integer. The result is that modulo q, below 2^51.
fn lift(q: Prime, x: Four, source: Prime) -> Four {
    let shift = q.value - factor(q, OTHERS + source.number).value;
    return select(x, x + shift, x > down(source.value, 1u));
}

// `(x - y) / divisor`, of two residues.
fn quotient(q: Prime, x: Four, y: Four, divisor: Prime) -> Four {
    return tidy(q, times(q, x + q.value - y, factor(q, OVER_OTHERS + divisor.number)));
}
