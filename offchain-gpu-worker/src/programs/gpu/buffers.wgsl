// What every kernel is given, and how it finds its values.
//
// A buffer holds lanes, each of some parts, each a row of residues for each prime. A dispatch has a
// workgroup for each piece (x) of each row (y) of each polynomial or lane (z). Neighbouring threads
// touch neighbouring words.

struct Arguments {
    // The shape of the first operand.
    parts: u32,
    rows: u32,
    // Whether its last row is the special prime's.
    is_extended: u32,
    // The option and the words are each kernel's own.
    option: u32,
    first_word: u32,
}

var<immediate> arguments: Arguments;

@group(0) @binding(1) var<storage, read> all_words: array<u64>;
@group(0) @binding(2) var<storage, read> first: array<u64>;
@group(0) @binding(3) var<storage, read> second: array<u64>;
@group(0) @binding(4) var<storage, read> keys: array<u64>;
@group(0) @binding(5) var<storage, read_write> output: array<u64>;
// Set once any residue is found not to be below its prime.
@group(0) @binding(6) var<storage, read_write> out_of_range: atomic<u32>;

fn word(at: u32) -> u64 {
    return all_words[arguments.first_word + at];
}

const FIRST = 0u;
const SECOND = 1u;
const KEYS = 2u;

struct Grid {
    @builtin(workgroup_id) at: vec3<u32>,
    @builtin(num_workgroups) size: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
}

// Where a thread's values lie.
struct Span {
    start: u32,
    stride: u32,
}

// Four values of a row.
fn plain(grid: Grid) -> Span {
    return Span(grid.at.x * 4u * THREADS + grid.thread, THREADS);
}

// Eight values of one of its blocks.
fn in_block(grid: Grid) -> Span {
    return Span(grid.at.x * BLOCK + grid.thread, THREADS);
}

// One value of each of its blocks.
fn in_column(grid: Grid) -> Span {
    return Span(grid.at.x * THREADS + grid.thread, BLOCK);
}

// The same values of the row `row` of the polynomial `poly`, where each has this many `rows`.
fn of_row(span: Span, poly: u32, rows: u32, row: u32) -> Span {
    return Span(span.start + (poly * rows + row) * DEGREE, span.stride);
}

// The same values of the workgroup's own row, in a buffer of the grid's shape.
fn own(span: Span, grid: Grid) -> Span {
    return of_row(span, grid.at.z, grid.size.y, grid.at.y);
}

// The prime of one of the first operand's rows.
fn prime_of(row: u32) -> Prime {
    return numbered(select(row + 1u, 0u, row + arguments.is_extended == arguments.rows));
}

fn indices(span: Span) -> vec4<u32> {
    return span.start + span.stride * vec4(0u, 1u, 2u, 3u);
}

fn next_four(span: Span) -> Span {
    return Span(span.start + 4u * span.stride, span.stride);
}

// `source` is a constant wherever this is called, so no branch remains.
fn gathered(source: u32, at: vec4<u32>) -> Four {
    switch source {
        case FIRST: { return Four(first[at.x], first[at.y], first[at.z], first[at.w]); }
        case SECOND: { return Four(second[at.x], second[at.y], second[at.z], second[at.w]); }
        default: { return Four(keys[at.x], keys[at.y], keys[at.z], keys[at.w]); }
    }
}

fn read_four(source: u32, span: Span) -> Four {
    return gathered(source, indices(span));
}

fn read_eight(source: u32, span: Span) -> Eight {
    return Eight(read_four(source, span), read_four(source, next_four(span)));
}

fn write_four(span: Span, x: Four) {
    let at = indices(span);
    output[at.x] = x.x;
    output[at.y] = x.y;
    output[at.z] = x.z;
    output[at.w] = x.w;
}

fn write_eight(span: Span, x: Eight) {
    write_four(span, x.low);
    write_four(next_four(span), x.high);
}
