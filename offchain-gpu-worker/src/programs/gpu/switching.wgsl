// The kernels that transform: loading, storing, switching keys and rescaling.

@compute @workgroup_size(THREADS)
fn start_forward(grid: Grid) {
    let span = own(in_column(grid), grid);
    write_eight(span, forward_columns(prime_of(grid.at.y), read_eight(FIRST, span)));
}

@compute @workgroup_size(THREADS)
fn finish_forward(grid: Grid) {
    let span = own(in_block(grid), grid);
    write_eight(span, forward_block(prime_of(grid.at.y), read_eight(FIRST, span), grid.at.x, grid.thread));
}

// Takes the last rows, as many as the grid has, of the last of every `option` polynomials.
@compute @workgroup_size(THREADS)
fn start_backward(grid: Grid) {
    let row = arguments.rows - grid.size.y + grid.at.y;
    let poly = (grid.at.z + 1u) * arguments.option - 1u;
    let x = read_eight(FIRST, of_row(in_block(grid), poly, arguments.rows, row));
    write_eight(own(in_block(grid), grid), backward_block(prime_of(row), x, grid.at.x, grid.thread));
}

@compute @workgroup_size(THREADS)
fn finish_backward(grid: Grid) {
    let span = own(in_column(grid), grid);
    write_eight(span, backward_columns(prime_of(grid.at.y), read_eight(FIRST, span)));
}

fn lifted(q: Prime, x: Eight, source: Prime) -> Eight {
    return Eight(lift(q, x.low, source), lift(q, x.high, source));
}

fn plus_times(q: Prime, sum: Eight, x: Eight, f: Factor) -> Eight {
    return Eight(sum.low + times(q, x.low, f), sum.high + times(q, x.high, f));
}

fn plus_product(q: Prime, sum: Eight, x: Eight, y: Eight) -> Eight {
    return Eight(sum.low + product(q, x.low, y.low), sum.high + product(q, x.high, y.high));
}

fn quotients(q: Prime, x: Eight, y: Eight, divisor: Prime) -> Eight {
    return Eight(quotient(q, x.low, y.low, divisor), quotient(q, x.high, y.high, divisor));
}

// The prime of a row among the first operand's and one more for the special prime.
fn extended_prime(row: u32) -> Prime {
    return numbered(select(row + 1u, 0u, row == arguments.rows));
}

// Finishes the inverse of a digit, and starts its transform under every other prime.
@compute @workgroup_size(THREADS)
fn spread_digits(grid: Grid) {
    let source = chain(grid.at.y);
    let digit = backward_columns(source, read_eight(FIRST, own(in_column(grid), grid)));
    for (var row = 0u; row <= arguments.rows; row++) {
        if row != grid.at.y {
            let q = extended_prime(row);
            let span = of_row(in_column(grid), grid.at.z * arguments.rows + grid.at.y, arguments.rows + 1u, row);
            write_eight(span, forward_columns(q, lifted(q, digit, source)));
        }
    }
}

// The special prime times a part of the first operand, unless that is its last.
fn kept_part(grid: Grid, part: u32) -> Eight {
    if part + 1u == arguments.parts || grid.at.y == arguments.rows {
        return Eight();
    }
    let span = of_row(in_block(grid), grid.at.z * arguments.parts + part, arguments.rows, grid.at.y);
    let q = chain(grid.at.y);
    return plus_times(q, Eight(), read_eight(FIRST, span), factor(q, OTHERS + special().number));
}

// Finishes the transforms of the digits in the second operand, and sums their products with a key,
// onto the first operand's other parts. A key has `option` rows; the words say where each lane's is.
@compute @workgroup_size(THREADS)
fn apply_key(grid: Grid) {
    let row = grid.at.y;
    let lane = grid.at.z;
    let q = extended_prime(row);
    let span = in_block(grid);
    let key = Span(span.start + u32(word(lane)), span.stride);
    let key_row = select(row, arguments.option - 1u, row == arguments.rows);
    var body = kept_part(grid, 0u);
    var mask = kept_part(grid, 1u);
    for (var digit = 0u; digit < arguments.rows; digit++) {
        var x: Eight;
        if digit == row {
            x = read_eight(FIRST, of_row(span, (lane + 1u) * arguments.parts - 1u, arguments.rows, row));
        } else {
            x = read_eight(SECOND, of_row(span, lane * arguments.rows + digit, grid.size.y, row));
            x = forward_block(q, x, grid.at.x, grid.thread);
        }
        body = plus_product(q, body, x, read_eight(KEYS, of_row(key, 2u * digit, arguments.option, key_row)));
        mask = plus_product(q, mask, x, read_eight(KEYS, of_row(key, 2u * digit + 1u, arguments.option, key_row)));
    }
    write_eight(of_row(span, 2u * lane, grid.size.y, row), reduced(q, body));
    write_eight(of_row(span, 2u * lane + 1u, grid.size.y, row), reduced(q, mask));
}

// Finishes the inverse of the first operand's last one or two rows, `option` of them, which the
// second holds. Starts the transform of their centred remainder under each prime that is kept.
@compute @workgroup_size(THREADS)
fn spread_remainder(grid: Grid) {
    let count = arguments.option;
    let kept = arguments.rows - count;
    let span = in_column(grid);
    let last = prime_of(arguments.rows - 1u);
    let low = backward_columns(last, read_eight(SECOND, of_row(span, grid.at.z, count, count - 1u)));
    // Garner's second digit.
    let other = prime_of(kept);
    var high: Eight;
    if count == 2u {
        high = backward_columns(other, read_eight(SECOND, of_row(span, grid.at.z, count, 0u)));
        high = quotients(other, high, reduced(other, lifted(other, low, last)), last);
    }
    for (var row = 0u; row < kept; row++) {
        let q = chain(row);
        var remainder = lifted(q, low, last);
        if count == 2u {
            remainder = plus_times(q, remainder, lifted(q, high, other), factor(q, OTHERS + last.number));
        }
        write_eight(of_row(span, grid.at.z, kept, row), forward_columns(q, remainder));
    }
}

// Finishes the transform of the remainder in the second operand, takes it from the first, and
// divides by the primes that the grid leaves out.
@compute @workgroup_size(THREADS)
fn divide(grid: Grid) {
    let q = chain(grid.at.y);
    let span = own(in_block(grid), grid);
    let remainder = forward_block(q, read_eight(SECOND, span), grid.at.x, grid.thread);
    var x = read_eight(FIRST, of_row(in_block(grid), grid.at.z, arguments.rows, grid.at.y));
    x = quotients(q, x, remainder, prime_of(arguments.rows - 1u));
    if arguments.rows - grid.size.y == 2u {
        x = quotients(q, x, Eight(), prime_of(grid.size.y));
    }
    write_eight(span, x);
}
