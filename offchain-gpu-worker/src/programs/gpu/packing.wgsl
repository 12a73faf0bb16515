// The kernels between blobs and residues. `tacit_ckks::packing` defines what they compute.

fn field_mask(q: Prime) -> Four {
    return up(Four(1lu), width(q)) - Four(1lu);
}

// Words that a polynomial's first `rows` take once they are packed.
fn packed_words(rows: u32) -> u32 {
    var bits = 0u;
    for (var row = 0u; row < rows; row++) {
        bits += width(prime_of(row));
    }
    return DEGREE / 64u * bits;
}

// Reports any value that is no residue, and puts zero in its place.
fn checked(q: Prime, x: Four) -> Four {
    let is_residue = x < q.value;
    if !all(is_residue) {
        atomicStore(&out_of_range, 1u);
    }
    return select(Four(), x, is_residue);
}

// Each polynomial has two words. The first is zero if it is packed in the first operand, and the
// second is then where. Otherwise the second is its number in the second operand.
@compute @workgroup_size(THREADS)
fn unpack(grid: Grid) {
    let q = prime_of(grid.at.y);
    let source = u32(word(2u * grid.at.z + 1u));
    var x: Four;
    if word(2u * grid.at.z) == 0lu {
        let row = source + packed_words(grid.at.y);
        let start = indices(plain(grid)) * width(q);
        let low = gathered(FIRST, row + start / 64u);
        let high = gathered(FIRST, row + (start + width(q) - 1u) / 64u);
        // In two steps, since no shift can be by 64.
        x = ((low >> (start % 64u)) | (up(high, 1u) << (63u - start % 64u))) & field_mask(q);
    } else {
        x = read_four(SECOND, of_row(plain(grid), source, grid.size.y, grid.at.y));
    }
    write_four(own(plain(grid), grid), checked(q, x));
}

// Each thread writes whole words, from the fields that overlap each: at most four, of 30 bits.
@compute @workgroup_size(THREADS)
fn pack(grid: Grid) {
    let q = prime_of(grid.at.y);
    let bits = width(q);
    let source = own(Span(0u, 0u), grid).start;
    let row = grid.at.z * packed_words(grid.size.y) + packed_words(grid.at.y);
    for (var at = in_column(grid).start; at < DEGREE / 64u * bits; at += grid.size.x * THREADS) {
        let fields = 64u * at / bits + vec4(0u, 1u, 2u, 3u);
        let x = checked(q, gathered(FIRST, source + min(fields, vec4(DEGREE - 1u))));
        // The first field starts before the word, or with it.
        let starts = fields * bits - 64u * at;
        let later = select(Four(), x << (starts % 64u), starts < vec4(64u));
        output[row + at] = (x.x >> (64u * at % bits)) | later.y | later.z | later.w;
    }
}

struct ChaCha {
    a: vec4<u32>,
    b: vec4<u32>,
    c: vec4<u32>,
    d: vec4<u32>,
}

fn rotated(x: vec4<u32>, bits: u32) -> vec4<u32> {
    return (x << vec4(bits)) | (x >> vec4(32u - bits));
}

// Four quarter rounds, one on each column.
fn mixed(state: ChaCha) -> ChaCha {
    var x = state;
    x.a += x.b;
    x.d = rotated(x.d ^ x.a, 16u);
    x.c += x.d;
    x.b = rotated(x.b ^ x.c, 12u);
    x.a += x.b;
    x.d = rotated(x.d ^ x.a, 8u);
    x.c += x.d;
    x.b = rotated(x.b ^ x.c, 7u);
    return x;
}

fn paired(a: vec4<u32>, b: vec4<u32>) -> Four {
    return Four(vec4(a.xz, b.xz)) | up(Four(vec4(a.yw, b.yw)), 32u);
}

// The block `number` of ChaCha20's stream under the key `seed`, with a nonce of zero.
fn chacha20(seed: Four, number: u32) -> Eight {
    let low = vec4<u32>(seed);
    let high = vec4<u32>(down(seed, 32u));
    let start = ChaCha(
        vec4(0x61707865u, 0x3320646eu, 0x79622d32u, 0x6b206574u),
        vec4(low.xy, high.xy).xzyw,
        vec4(low.zw, high.zw).xzyw,
        vec4(number, 0u, 0u, 0u),
    );
    var x = start;
    for (var pair = 0u; pair < 10u; pair++) {
        x = mixed(x);
        x = mixed(ChaCha(x.a, x.b.yzwx, x.c.zwxy, x.d.wxyz));
        x = ChaCha(x.a, x.b.wxyz, x.c.zwxy, x.d.yzwx);
    }
    return Eight(paired(x.a + start.a, x.b + start.b), paired(x.c + start.c, x.d + start.d));
}

var<workgroup> first_rejected: atomic<u32>;

// The least of the `places` whose candidate is no residue.
fn rejected(q: Prime, candidates: Four, places: vec4<u32>) -> u32 {
    let at = select(vec4(~0u), places, candidates >= q.value);
    return min(min(at.x, at.y), min(at.z, at.w));
}

fn keep(start: u32, count: u32, candidates: Four, places: vec4<u32>) {
    for (var at = 0u; at < 4u; at++) {
        if places[at] < count {
            output[start + places[at]] = candidates[at];
        }
    }
}

// One workgroup draws a whole polynomial from the seed that its word points to. A rejected candidate
// moves all that follow it, but few are rejected, so each step keeps those before the first.
@compute @workgroup_size(THREADS)
fn expand(grid: Grid) {
    let seed = read_four(FIRST, Span(u32(word(grid.at.z)), 1u));
    var drawn = 0u;
    var kept = 0u;
    while kept < arguments.rows * DEGREE {
        let q = prime_of(kept / DEGREE);
        let most = min(8u * THREADS - drawn % 8u, DEGREE - kept % DEGREE);
        if grid.thread == 0u {
            atomicStore(&first_rejected, most);
        }
        workgroupBarrier();

        let stream = chacha20(seed, drawn / 8u + grid.thread);
        let x = Eight(stream.low & field_mask(q), stream.high & field_mask(q));
        // The places of candidates that were drawn earlier wrap around, past any count.
        let low = 8u * grid.thread - drawn % 8u + vec4(0u, 1u, 2u, 3u);
        let own_rejected = min(rejected(q, x.low, low), rejected(q, x.high, low + 4u));
        if own_rejected < most {
            atomicMin(&first_rejected, own_rejected);
        }
        let count = workgroupUniformLoad(&first_rejected);

        let start = grid.at.z * arguments.rows * DEGREE + kept;
        keep(start, count, x.low, low);
        keep(start, count, x.high, low + 4u);
        drawn += count + u32(count < most);
        kept += count;
    }
}
