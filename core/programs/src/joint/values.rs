//! From a party's table to the slots that it encrypts.

use super::{
    Rows, RowsError, Session,
    evaluator::{Cell, Evaluator},
    formula::Exact,
    plan::{JointInput, Slots},
};
use num_traits::ToPrimitive;
use tacit_ckks::compute::Precise;
use zeroize::Zeroizing;

/// All that one party encrypts: the slots of each ciphertext, in the order of its message.
pub struct Values(pub(super) Zeroizing<Vec<Vec<Precise>>>);

fn precise(exact: &Exact, boost: f64) -> Precise {
    let high = exact.to_f64().unwrap_or(f64::NAN);
    let low = Exact::from_float(high).and_then(|high| (exact - high).to_f64());
    [high * boost, low.unwrap_or(0.0) * boost]
}

impl Session {
    /// Checks the `rows` of `party`. Until the catalogue has been read, any item is taken to be in it.
    pub fn check(&self, party: u8, rows: &Rows) -> Result<(), RowsError> {
        let catalogue =
            self.catalogue.clone().map_or_else(|| rows.catalogue(self.role(party)), Ok)?;
        Self { catalogue: Some(catalogue), ..self.clone() }.values(party, rows).map(drop)
    }

    /// Checks the `rows` of `party`, and computes its inputs. The order of the rows changes nothing.
    pub fn values(&self, party: u8, rows: &Rows) -> Result<Values, RowsError> {
        let (role, chunking) = (self.role(party), self.chunking());
        let (checked, items) = (rows.checked(role)?, self.items());
        let row_of_item =
            Vec::from_iter(items.iter().map(|item| checked.keys.get(item.as_str()).copied()));
        for (name, texts) in role.key.iter().zip(&rows.texts) {
            if let Some(row) = texts.iter().position(|key| items.binary_search(key).is_err()) {
                return Err(rows.error(Some(row), format!("this {name} is not in the catalogue")));
            }
        }

        let mut evaluator = Evaluator::new(&self.plan.formulas, &checked);
        let boost = libm::scalbn(1.0, self.plan.circuit.parameters().boost.into());
        let mut values = Zeroizing::new(Vec::new());
        for (_, &JointInput { formula, is_per_row, layout, .. }) in self.inputs_of(party) {
            // The flood is sized by these bounds, so nothing leaves on the compiler's word alone.
            let [least, most] = self.plan.formulas.range(formula);
            let is_bounded = |exact: &Exact| {
                exact.to_f64().is_some_and(|it| it == 0.0 || (least..=most).contains(&it))
            };
            let mut value = |row, group| match evaluator.value(formula, Cell { row, group }) {
                Ok(exact) if is_bounded(&exact) => Ok(precise(&exact, boost)),
                Ok(_) => Err(rows
                    .error(row, "the program makes a number that its own bounds leave out".into())),
                Err((why, row)) => Err(rows.error(row, why.to_string())),
            };
            for layer in 0..layout.layers {
                let slots = Zeroizing::new(match layout.slots {
                    Slots::Groups(count) => {
                        (0..count).map(|group| value(None, group)).collect::<Result<_, _>>()?
                    }
                    Slots::Items if is_per_row => {
                        let of_item = |row: &Option<usize>| {
                            row.map_or(Ok([0.0; 2]), |row| value(Some(row), layer))
                        };
                        row_of_item.iter().map(of_item).collect::<Result<_, _>>()?
                    }
                    Slots::Items | Slots::Spread => {
                        vec![value(None, layer)?; chunking.filled(layout)]
                    }
                });
                values.extend(slots.chunks(chunking.slots).map(<[_]>::to_vec));
            }
        }
        Ok(Values(values))
    }
}
