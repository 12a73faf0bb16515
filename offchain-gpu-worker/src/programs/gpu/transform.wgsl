// The negacyclic NTT, in the order of `modular::twiddles`.
//
// A thread holds eight values, and does three stages on them in registers. One such pass, down the
// columns of a row, splits it into eight blocks; a workgroup does all other stages of a block in its
// own memory. Kernels fuse their work into either half.

const BLOCK = DEGREE / 8u;
const THREADS = BLOCK / 8u;
// The stages that remain in a block after three passes.
const LAST_STAGES = BLOCK / 1024u;

var<workgroup> block: array<u64, BLOCK>;

struct Eight {
    low: Four,
    high: Four,
}

// Brings each value opposite its partner in the next stage. Three times over, it changes nothing.
fn shuffled(x: Eight) -> Eight {
    return Eight(Four(x.low.xy, x.high.xy).xzyw, Four(x.low.zw, x.high.zw).xzyw);
}

fn unshuffled(x: Eight) -> Eight {
    return Eight(Four(x.low.xz, x.high.xz), Four(x.low.yw, x.high.yw));
}

// Each stage adds up to 4q, so a whole transform of values below 2^53 stays below 2^57.
fn forward_stage(q: Prime, x: Eight, twiddles: Factor) -> Eight {
    let twisted = times(q, x.high, twiddles);
    return Eight(x.low + twisted, x.low + up(q.value, 2u) - twisted);
}

// Each stage doubles the bound, so a block of residues stays below 2^12 q.
fn backward_stage(q: Prime, x: Eight, twiddles: Factor) -> Eight {
    return Eight(x.low + x.high, times(q, x.low + up(q.value, 12u) - x.high, twiddles));
}

// The last `stages` of the three below `node` of the heap.
fn split(q: Prime, values: Eight, node: u32, stages: u32) -> Eight {
    var x = values;
    if stages > 2u {
        x = forward_stage(q, x, factor(q, FORWARD + node));
    }
    x = shuffled(x);
    if stages > 1u {
        x = forward_stage(q, x, factors(q, FORWARD + 2u * node + vec4(0u, 1u, 0u, 1u)));
    }
    return shuffled(forward_stage(q, shuffled(x), factors(q, FORWARD + 4u * node + vec4(0u, 1u, 2u, 3u))));
}

// Undoes `split`, but for a factor of two in each stage.
fn join(q: Prime, values: Eight, node: u32, stages: u32) -> Eight {
    let leaves = factors(q, BACKWARD + 4u * node + vec4(0u, 1u, 2u, 3u));
    var x = unshuffled(backward_stage(q, unshuffled(values), leaves));
    if stages > 1u {
        x = backward_stage(q, x, factors(q, BACKWARD + 2u * node + vec4(0u, 1u, 0u, 1u)));
    }
    x = unshuffled(x);
    if stages > 2u {
        x = backward_stage(q, x, factor(q, BACKWARD + node));
    }
    return x;
}

// Where a thread's first value lies in its block, in the pass whose values are `stride` apart.
fn first_place(thread: u32, stride: u32) -> u32 {
    return thread / stride * 8u * stride + thread % stride;
}

// Four places, mixed so that at every stride sixteen neighbouring threads meet sixteen banks.
fn places(first: u32, stride: u32) -> vec4<u32> {
    let plain = first + stride * vec4(0u, 1u, 2u, 3u);
    let line = (plain >> vec4(4u)) & vec4(7u);
    return plain ^ line ^ (line << vec4(1u));
}

fn give(at: vec4<u32>, x: Four) {
    block[at.x] = x.x;
    block[at.y] = x.y;
    block[at.z] = x.z;
    block[at.w] = x.w;
}

fn take(at: vec4<u32>) -> Four {
    return Four(block[at.x], block[at.y], block[at.z], block[at.w]);
}

// Trades one pass's values for the next one's. A thread writes only where it last read, so one
// barrier is enough.
fn exchange(x: Eight, thread: u32, stride: u32, next: u32) -> Eight {
    let given = first_place(thread, stride);
    give(places(given, stride), x.low);
    give(places(given + 4u * stride, stride), x.high);
    workgroupBarrier();
    let taken = first_place(thread, next);
    return Eight(take(places(taken, next)), take(places(taken + 4u * next, next)));
}

fn node_of(number: u32, thread: u32, stride: u32) -> u32 {
    return (DEGREE + number * BLOCK + first_place(thread, stride)) / (8u * stride);
}

fn reduced(q: Prime, x: Eight) -> Eight {
    return Eight(reduce(q, x.low), reduce(q, x.high));
}

// The first half of a transform, on values that are BLOCK apart.
fn forward_columns(q: Prime, x: Eight) -> Eight {
    return split(q, x, 1u, 3u);
}

// The second half, on values of the block `number` that are THREADS apart. It gives residues.
fn forward_block(q: Prime, values: Eight, number: u32, thread: u32) -> Eight {
    var x = values;
    var stride = THREADS;
    while stride > 1u {
        let next = max(stride / 8u, 1u);
        x = exchange(split(q, x, node_of(number, thread, stride), 3u), thread, stride, next);
        stride = next;
    }
    x = split(q, x, node_of(number, thread, 1u), LAST_STAGES);
    return reduced(q, exchange(x, thread, 1u, THREADS));
}

// The first half of the inverse, on residues. It divides by the degree, which leaves them below 4q.
fn backward_block(q: Prime, values: Eight, number: u32, thread: u32) -> Eight {
    var x = join(q, exchange(values, thread, THREADS, 1u), node_of(number, thread, 1u), LAST_STAGES);
    var stride = 1u;
    while stride < THREADS {
        let next = select(8u * stride, THREADS / 64u, stride == 1u);
        x = join(q, exchange(x, thread, stride, next), node_of(number, thread, next), 3u);
        stride = next;
    }
    let scale = factor(q, OVER_DEGREE);
    return Eight(times(q, x.low, scale), times(q, x.high, scale));
}

// The second half. It gives residues.
fn backward_columns(q: Prime, x: Eight) -> Eight {
    return reduced(q, join(q, x, 1u, 3u));
}
