//! Payment files, as tables and as pain.001 messages.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tacit_coverage::is_payment_file(bytes);
});
