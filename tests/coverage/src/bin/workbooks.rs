//! The XML inside a workbook.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let workbook = tacit_coverage::workbook(bytes);
    tacit_coverage::is_table(&workbook);
    tacit_coverage::is_payment_file(&workbook);
});
