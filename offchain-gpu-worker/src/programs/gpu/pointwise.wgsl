// The kernels that need no transform.

// A part of the workgroup's lane and row, in an operand with this many `parts`. Past them it is zero.
fn part_of(source: u32, grid: Grid, lane: u32, parts: u32, part: u32) -> Four {
    if part >= parts {
        return Four();
    }
    return read_four(source, of_row(plain(grid), lane * parts + part, arguments.rows, grid.at.y));
}

// The second operand has `option` parts. It is subtracted if the one word is not zero.
@compute @workgroup_size(THREADS)
fn add(grid: Grid) {
    let q = chain(grid.at.y);
    let parts = max(arguments.parts, arguments.option);
    let a = part_of(FIRST, grid, grid.at.z / parts, arguments.parts, grid.at.z % parts);
    let b = part_of(SECOND, grid, grid.at.z / parts, arguments.option, grid.at.z % parts);
    let sum = a + select(b, q.value - b, word(0) != u64());
    write_four(own(plain(grid), grid), tidy(q, sum));
}

// The words give each row of each lane a factor, and a constant for its first part.
@compute @workgroup_size(THREADS)
fn scale(grid: Grid) {
    let q = chain(grid.at.y);
    let lane = grid.at.z / arguments.parts;
    let part = grid.at.z % arguments.parts;
    let words = 2u * (lane * grid.size.y + grid.at.y);
    let x = product(q, part_of(FIRST, grid, lane, arguments.parts, part), Four(word(words)));
    let constant = select(u64(), word(words + 1u), part == 0u);
    write_four(own(plain(grid), grid), tidy(q, x + Four(constant)));
}

// The words give each new lane the range of old ones that it sums.
@compute @workgroup_size(THREADS)
fn gather(grid: Grid) {
    let q = chain(grid.at.y);
    let words = 2u * (grid.at.z / arguments.parts);
    var sum = Four();
    for (var lane = u32(word(words)); lane < u32(word(words + 1u)); lane++) {
        sum += part_of(FIRST, grid, lane, arguments.parts, grid.at.z % arguments.parts);
        sum = min(sum, sum - q.value);
    }
    write_four(own(plain(grid), grid), sum);
}

// Multiplies two lanes as polynomials in the secret. The second operand has `option` parts.
@compute @workgroup_size(THREADS)
fn tensor(grid: Grid) {
    let q = chain(grid.at.y);
    let parts = arguments.parts + arguments.option - 1u;
    let a0 = part_of(FIRST, grid, grid.at.z, arguments.parts, 0u);
    let a1 = part_of(FIRST, grid, grid.at.z, arguments.parts, 1u);
    let b0 = part_of(SECOND, grid, grid.at.z, arguments.option, 0u);
    let b1 = part_of(SECOND, grid, grid.at.z, arguments.option, 1u);
    let poly = grid.at.z * parts;
    write_four(of_row(plain(grid), poly, grid.size.y, grid.at.y), tidy(q, product(q, a0, b0)));
    if parts > 1u {
        let cross = tidy(q, product(q, a0, b1)) + product(q, a1, b0);
        write_four(of_row(plain(grid), poly + 1u, grid.size.y, grid.at.y), tidy(q, cross));
    }
    if parts > 2u {
        write_four(of_row(plain(grid), poly + 2u, grid.size.y, grid.at.y), tidy(q, product(q, a1, b1)));
    }
}

fn reversed(index: vec4<u32>) -> vec4<u32> {
    return reverseBits(index) >> vec4(32u - countTrailingZeros(DEGREE));
}

// Puts X to the power `option` in place of X. It maps each aligned run of values onto another, so
// neighbouring threads still read one line.
@compute @workgroup_size(THREADS)
fn permute(grid: Grid) {
    let roots = (2u * reversed(indices(plain(grid))) + 1u) * arguments.option % (2u * DEGREE);
    let row = own(Span(0u, 0u), grid).start;
    write_four(own(plain(grid), grid), gathered(FIRST, row + reversed(roots / 2u)));
}
