//! What may stand beside a number as its currency.

/// ISO 4217, sorted. Not any three capitals will do: `5 MIO` and `12 JAN` are not 5 and 12.
const CODES: &[u8] = b"\
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP \
    BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP \
    GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR \
    KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK \
    MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR \
    SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS \
    UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG ";

/// Whether `unit` is a currency's sign or its code.
pub fn is_currency(unit: &str) -> bool {
    of(unit).is_some()
}

/// The currency that `unit` names, if it names one. A sign and its code give the same answer.
pub fn of(unit: &str) -> Option<&str> {
    let (codes, _) = CODES.as_chunks::<4>();
    match unit {
        "€" => Some("EUR"),
        "$" | "US$" => Some("USD"),
        "£" => Some("GBP"),
        "¥" | "￥" => Some("JPY"),
        "₹" => Some("INR"),
        "Fr." => Some("CHF"),
        "zł" => Some("PLN"),
        "Kč" => Some("CZK"),
        "kr" | "kr." | "Rs" | "Rs." => Some(unit.trim_end_matches('.')),
        "A$" | "AU$" | "C$" | "CA$" | "HK$" | "MX$" | "NZ$" | "R$" | "S$" | "฿" => Some(unit),
        _ if matches!(unit.parse(), Ok('\u{20A0}'..='\u{20C0}')) => Some(unit),
        _ => codes.binary_search_by(|code| code[..3].cmp(unit.as_bytes())).ok().map(|_| unit),
    }
}
