//! The program language.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tacit_coverage::is_program(&String::from_utf8_lossy(bytes));
});
