#![no_main]

adjutant_fuzz::fuzzer!();
