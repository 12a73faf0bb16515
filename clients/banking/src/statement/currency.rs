//! An asset as a currency of ISO 4217, which is all that ISO 20022 allows as a `Ccy`.

/// The code for "no currency".
const NONE: &str = "XXX";

/// Every code that has not two decimals, and those of funds, which no table gives as a currency.
/// Metals and units of account have no minor unit.
const MINOR_UNITS: [(Option<u8>, &str); 5] = [
    (Some(0), "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF"),
    (Some(2), "BOV CHE CHW COU MXV USN VED XAD"),
    (Some(3), "BHD IQD JOD KWD LYD OMR TND"),
    (Some(4), "CLF UYW"),
    (None, "XAG XAU XBA XBB XBC XBD XDR XPD XPT XSU XTS XUA"),
];

pub struct Currency<'a> {
    pub code: &'a str,
    /// The most decimals that its amounts may have, if it has a limit.
    pub minor_unit: Option<u8>,
}

impl<'a> Currency<'a> {
    pub fn of(symbol: &'a str) -> Self {
        let is_code = symbol.bytes().all(|byte| byte.is_ascii_uppercase())
            && tacit_tables::is_currency(symbol);
        match MINOR_UNITS.iter().find(|(_, codes)| codes.split(' ').any(|code| code == symbol)) {
            Some(&(minor_unit, _)) => Self { code: symbol, minor_unit },
            None if is_code => Self { code: symbol, minor_unit: Some(2) },
            None => Self { code: NONE, minor_unit: None },
        }
    }
}
