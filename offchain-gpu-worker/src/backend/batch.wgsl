// Applies a whole batch in one dispatch. Each invocation owns one coefficient of one cell, so
// neighbours read neighbouring words and all take the same branches.

const MODULUS: u64 = 0x1ffffffffe1001lu;
const DEGREE: u32 = 2048u;
const DIGITS: u32 = 16u;
const DIGIT_BITS: u32 = 4u;
const SCALE_BITS: u32 = 33u;

// A row is c1, then each c0: owner and auditor for a cell; sender, recipient and auditor for a
// payment.
const CELL_WIDTH: u32 = DEGREE + 2u * DIGITS;
const PAYMENT_WIDTH: u32 = DEGREE + 3u * DIGITS;

const DEBIT: u64 = 1lu;
const PUBLIC: u64 = 2lu;
const SLOT: u64 = 4lu;

// Where each part of the input starts.
struct Places {
    cells: u32,
    payments: u32,
    // Each is two words: its flags, and then a public amount or a payment's row. A slot has its
    // bundle's row in the low 16 bits, its window in the next 16, and in the rest the place of its
    // two c0.
    operations: u32,
    // The operations of cell j are those from bound j up to bound j + 1.
    bounds: u32,
}

var<immediate> places: Places;

@group(0) @binding(0) var<storage, read> input: array<u64>;
@group(0) @binding(1) var<storage, read_write> output: array<u64>;

fn payment(row: u32, column: u32) -> u64 {
    return input[places.payments + row * PAYMENT_WIDTH + column];
}

fn public_term(amount: u64, column: u32) -> u64 {
    if column < DEGREE {
        return 0lu;
    }
    let digit = (amount >> (DIGIT_BITS * (column % DIGITS))) & 15lu;
    return digit << SCALE_BITS;
}

fn payment_term(row: u32, column: u32, is_debit: bool) -> u64 {
    // c1 and the sender's part lie where they do in a cell; the other two lie one part further.
    let is_in_place = column < DEGREE || (is_debit && column < DEGREE + DIGITS);
    return payment(row, select(column + DIGITS, column, is_in_place));
}

fn slot_term(operand: u64, column: u32) -> u64 {
    if column >= DEGREE {
        return input[u32(operand >> 32u) + column - DEGREE];
    }
    // The coefficients before the window wrap around to the end, and change sign.
    let source = column + (u32(operand) >> 16u) * DIGITS;
    let term = payment(u32(operand) & 0xffffu, source % DEGREE);
    return select(term, MODULUS - term, source >= DEGREE);
}

@compute @workgroup_size(256)
fn apply(@builtin(global_invocation_id) id: vec3<u32>) {
    let column = id.x;
    let cell = id.y;
    if column >= CELL_WIDTH {
        return;
    }
    var sum = input[places.cells + cell * CELL_WIDTH + column];
    let end = u32(input[places.bounds + cell + 1u]);
    for (var at = u32(input[places.bounds + cell]); at < end; at++) {
        let flags = input[places.operations + 2u * at];
        let operand = input[places.operations + 2u * at + 1u];
        let is_debit = (flags & DEBIT) != 0lu;
        var term: u64;
        if (flags & PUBLIC) != 0lu {
            term = public_term(operand, column);
        } else if (flags & SLOT) != 0lu {
            term = slot_term(operand, column);
        } else {
            term = payment_term(u32(operand), column, is_debit);
        }
        sum += select(term, MODULUS - term, is_debit);
        sum = select(sum, sum - MODULUS, sum >= MODULUS);
    }
    output[cell * CELL_WIDTH + column] = sum;
}
