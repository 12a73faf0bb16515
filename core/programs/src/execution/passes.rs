//! Which of a program's steps each pass over the rows needs.

use crate::{plan::Node, *};

pub fn steps(plan: &Plan) -> Vec<(usize, Step, Node)> {
    let steps = plan.program().steps.iter().zip(&plan.nodes).enumerate();
    steps.map(|(at, (&step, &node))| (at, step, node)).collect()
}

/// For each step, whether the columns that `pass` sums or puts out depend on it.
pub fn needed_steps(plan: &Plan, pass: u8) -> Vec<bool> {
    let mut is_needed = vec![false; plan.nodes.len()];
    for (at, step, node) in steps(plan).into_iter().rev() {
        let is_output = plan.program().outputs.iter().any(|output| usize::from(output.step) == at);
        is_needed[at] |= node.is_column && node.pass == pass && is_output;
        let is_sum_due = matches!(step, Step::Sum(_)) && node.pass == pass + 1;
        if is_sum_due || (is_needed[at] && node.is_column) {
            step.operands().for_each(|operand| is_needed[operand] = true);
        }
    }
    is_needed
}

/// The program's inputs that no pass loads, and that a machine therefore does not check.
pub fn unread_inputs(plan: &Plan) -> Vec<usize> {
    let mut unread = Vec::from_iter(0..plan.program().inputs.len());
    for pass in 0..plan.passes() {
        for (step, is_needed) in plan.program().steps.iter().zip(needed_steps(plan, pass)) {
            if let (&Step::Input(input), true) = (step, is_needed) {
                unread.retain(|&other| other != usize::from(input));
            }
        }
    }
    unread
}
