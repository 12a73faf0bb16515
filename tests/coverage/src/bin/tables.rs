//! Tables of numbers, as programs take them.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tacit_coverage::is_table(bytes);
});
