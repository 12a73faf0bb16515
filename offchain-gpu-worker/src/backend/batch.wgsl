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

struct Operation {
    flags: u64,
    // A public amount, or a payment's row. A slot has its bundle's row in the low 16 bits, its window
    // in the next 16, and in the rest the place in `payments` where its two c0 start.
    operand: u64,
}

@group(0) @binding(0) var<storage, read_write> cells: array<u64>;
@group(0) @binding(1) var<storage, read> payments: array<u64>;
@group(0) @binding(2) var<storage, read> operations: array<Operation>;
// The operations of cell j are those from starts[j] up to starts[j + 1].
@group(0) @binding(3) var<storage, read> starts: array<u32>;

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
    return payments[row * PAYMENT_WIDTH + select(column + DIGITS, column, is_in_place)];
}

fn slot_term(operand: u64, column: u32) -> u64 {
    if column >= DEGREE {
        return payments[u32(operand >> 32u) + column - DEGREE];
    }
    // The coefficients before the window wrap around to the end, and change sign.
    let source = column + (u32(operand) >> 16u) * DIGITS;
    let term = payments[(u32(operand) & 0xffffu) * PAYMENT_WIDTH + source % DEGREE];
    return select(term, MODULUS - term, source >= DEGREE);
}

@compute @workgroup_size(256)
fn apply(@builtin(global_invocation_id) id: vec3<u32>) {
    let column = id.x;
    let cell = id.y;
    if column >= CELL_WIDTH {
        return;
    }
    var sum = cells[cell * CELL_WIDTH + column];
    for (var at = starts[cell]; at < starts[cell + 1u]; at++) {
        let operation = operations[at];
        let is_debit = (operation.flags & DEBIT) != 0lu;
        var term: u64;
        if (operation.flags & PUBLIC) != 0lu {
            term = public_term(operation.operand, column);
        } else if (operation.flags & SLOT) != 0lu {
            term = slot_term(operation.operand, column);
        } else {
            term = payment_term(u32(operation.operand), column, is_debit);
        }
        sum += select(term, MODULUS - term, is_debit);
        sum = select(sum, sum - MODULUS, sum >= MODULUS);
    }
    cells[cell * CELL_WIDTH + column] = sum;
}
